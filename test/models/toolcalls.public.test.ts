import { expect, test } from 'vitest';
import { jsonGbnf } from '../../models/engine/json-gbnf.ts';
import { openLlama } from '../../models/engine/load-model.ts';
import { isAccepted, toolCallCases } from './toolcall-cases.ts';

/** The first accepted answer, in the schema's order, as the grammar spaces it. */
function written(schema, accepted) {
  if (Array.isArray(accepted))
    return `[${accepted.map((item) => written(schema?.items, item)).join(', ')}]`;
  if (typeof accepted !== 'object' || accepted === null) return JSON.stringify(accepted);
  const members = Object.keys(schema?.properties ?? accepted).flatMap((key) => {
    const values = [accepted[key] ?? ''].flat();
    if (values.includes('') && !schema?.required?.includes(key)) return [];
    return `"${key}": ${written(
      schema?.properties?.[key],
      values.find((value) => value !== ''),
    )}`;
  });
  return `{${members.join(', ')}}`;
}

test('the grammar of each of 100 public schemas allows its accepted answer', async () => {
  const llama = await openLlama();
  const refused = [];
  for (const { id, schema, accepted } of toolCallCases().slice(0, 100)) {
    const grammar = await llama.createGrammar({ grammar: jsonGbnf(schema) });
    const answer = written(schema, accepted);
    expect(isAccepted(JSON.parse(answer), accepted), id).toBe(true);
    expect(isAccepted({ ...JSON.parse(answer), stray: 1 }, accepted), id).toBe(false);
    if (!grammar._testText(answer) || grammar._testText('{"stray": 1}')) refused.push([id, answer]);
  }
  expect(refused).toEqual([]);
});
