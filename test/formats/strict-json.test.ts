import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseStrictJson } from '../../gateway/formats/strict-json.ts';

const parse = (source) => parseStrictJson(source, 'It');

test('reads whatever JSON.stringify writes, as JSON.parse does', async () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 5 }), fc.nat(2), (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    expect(parse(Buffer.from(text))).toEqual(JSON.parse(text));
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

test.each([
  '{"a":1,"a":2}',
  '{"a":1,"\\u0061" :2}',
  '{"\\"":1,"\\u0022":2}',
  '[{"x":{"a":{"b":[]},"a":2}}]',
])('refuses the repeated key in %s', (text) => {
  expect(() => parse(text)).toThrow(/appears twice/);
});

test.each(['[{"a":1},{"a":2}]', '{"a":{"a":1},"b":"a"}', '{"a":"\\\\","b":"\\"a\\":{1e999"}'])(
  'finds no repeated key in %s',
  (text) => expect(parse(text)).toEqual(JSON.parse(text)),
);

test.each(['1e999', '[9007199254740993]', '{"id":-12345678901234567890}'])(
  'refuses %s, which would become another number',
  (text) => expect(() => parse(text)).toThrow(/write it as a string/),
);

test('refuses bad UTF-8 and deep nesting, and drops a byte order mark', () => {
  expect(() => parse(Buffer.from([0x22, 0xff, 0x22]))).toThrow(/utf-8/);
  expect(() => parse('['.repeat(5000) + ']'.repeat(5000))).toThrow(/nested too deeply/);
  expect(parse(Buffer.from('\ufeff{"a":1}'))).toEqual({ a: 1 });
});
