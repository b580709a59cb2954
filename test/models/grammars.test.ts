import { HarmonyChatWrapper, QwenChatWrapper, ChatMLChatWrapper } from 'node-llama-cpp';
import { beforeAll, describe, expect, test } from 'vitest';
import { mode } from '../../gateway/contract/operations/drawer.ts';
import { operationsOf } from '../../gateway/contract/modes.ts';
import { inputRequest } from '../../models/agent/operation-input.ts';
import { replyGbnf } from '../../models/agent/reply-gbnf.ts';
import { renderChat } from '../../models/engine/chat-format.ts';
import { jsonGbnf } from '../../models/engine/json-gbnf.ts';
import { openLlama } from '../../models/engine/load-model.ts';

let llama;
beforeAll(async () => (llama = await openLlama()) && undefined);

/** Judged by llama.cpp's own parser. */
async function accepter(grammar) {
  const parsed = await llama.createGrammar({ grammar });
  return (text) => parsed._testText(text);
}

describe('a grammar from a schema', () => {
  const properties = { a: { type: 'integer' }, b: { type: 'boolean' }, c: { type: 'null' } };
  test.each([
    [
      { type: 'object', properties, required: ['b'] },
      ['{"b": true}', '{"a": -1, "b": true, "c": null}'],
      ['{}', '{"a": 1}', '{, "b": true}'],
    ],
    [
      { type: 'object', properties },
      ['{}', '{"c": null}', '{"a": 1, "c": null}'],
      ['{"d": 1}', '{"a": 1, }'],
    ],
    [{ anyOf: [{ type: 'string' }, { type: 'number' }] }, ['"x"', '-1.5e3'], ['null', '01']],
    [{ type: ['string', 'null'], format: 'odd', maxLength: 1500 }, ['"é\\n"', 'null'], ['"\n"']],
    [{ enum: ['a"b', 'c\\', '日本'] }, ['"a\\"b"', '"c\\\\"', '"日本"'], ['"a"']],
    [
      { type: 'array', items: { const: 1 }, minItems: 1, maxItems: 2 },
      ['[1]', '[1, 1]'],
      ['[]', '[1, 1, 1]'],
    ],
    [{ type: 'array', maxItems: 5000 }, ['[]', '[{"a": [1]}, "b"]'], ['[,]']],
    [{}, ['1', '{"a": null}'], ['x']],
  ])('%j', async (schema, good, bad) => {
    const accepts = await accepter(jsonGbnf(schema));
    expect([...good, ...bad].filter(accepts)).toEqual(good);
  });

  const ontology = { types: [{ name: 'Orders', properties: [{ name: 'Freight' }] }] };

  test('exists for every tool of every mode', async () => {
    for (const name of new Set(mode.options.flatMap((one) => operationsOf(one)))) {
      expect((await accepter(inputRequest(name, ontology, []).gbnf))('[]'), name).toBe(false);
    }
  });

  test('allows only names that exist', async () => {
    const accepts = await accepter(inputRequest('ontology.profile', ontology, []).gbnf);
    expect(accepts('{"type": "Orders", "property": "Freight"}')).toBe(true);
    expect(accepts('{"type": "Order", "property": "Freight"}')).toBe(false);
    expect(accepts('{"type": "Orders", "property": "Cost"}')).toBe(false);
  });
});

test('a reply holds no number that its evidence lacks', async () => {
  const accepts = await accepter(replyGbnf('count = 91, total = 64942.69, on "1996-07-04"'));
  const good = [' There are 91.', ' 91 customers, 64942.69 in all, since 1996-07-04', ' None.'];
  const bad = [' There are 92.', ' 9191', ' 91.91', ' 91,91', ' 64942', ' 69', ' a\nb', ' a  '];
  expect([...good, ...bad].filter(accepts)).toEqual(good);
});

test.each([
  [new ChatMLChatWrapper(), '<|im_start|>assistant\n'],
  [new QwenChatWrapper({ thoughts: 'discourage' }), '<think>\n\n</think>\n\n'],
  [new HarmonyChatWrapper(), '<|channel|>final<|message|>'],
])("a prompt ends where the template's answer starts, after any thinking (%#)", (wrapper, end) => {
  const text = renderChat(wrapper, [{ role: 'user', text: 'Hello' }]).toString();
  expect(text.slice(-end.length)).toBe(end);
});
