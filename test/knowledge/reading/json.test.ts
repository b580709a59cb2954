import { expect, test } from 'vitest';
import { readSample } from './read-sample.ts';

const LINES = ['{"id": 1, "name": "Ann"}', '{"name": "Bob", "id": 2}'];

test.each([
  ['P.json', `[${LINES.join()}]`],
  ['P.json', `\ufeff{"page": 1, "data": {"people": [${LINES.join()}]}}`],
  ['P.json', '[["id", "name"], [1, "Ann"], [2, "Bob"]]'],
  ['P.json', '{"id": [1, 2], "name": ["Ann", "Bob"]}'],
  ['P.json', LINES.join('\n')],
  ['P.jsonl', `${LINES.join('\r\n\r\n')}\r\n`],
  ['P.NDJSON', LINES.join('\r')],
])('%s: %s', async (name, text) => {
  expect(await readSample(name, text)).toMatchObject({
    name: 'P',
    names: ['id', 'name'],
    values: [
      [1, 'Ann'],
      [2, 'Bob'],
    ],
  });
});

test('several lists are several tables, and keyed records keep their keys', async () => {
  const { tables } = await readSample('P.json', '{"a": [{"x": 1}], "b": [{"y": 2}]}');
  expect(tables.map(({ name }) => name)).toEqual(['P.a', 'P.b']);
  const keyed = await readSample('P.json', '{"ann": {"age": 30}, "bob": {"age": 31}}');
  expect(keyed.values).toEqual([
    ['ann', 30],
    ['bob', 31],
  ]);
});

test.each(['json', 'jsonl'])('%s keeps nested fields, long ids and late fields', async (kind) => {
  const lines = [
    '{"id": 12345678901234567891, "home": null, "score": NaN, "note": "NaN"}',
    '{"id": 2, "home": {"phone": "x"}, "score": 1.234, "tags": [1, {"a": 2}], "__proto__": true}',
  ];
  const table = await readSample(`P.${kind}`, kind === 'json' ? `[${lines}]` : lines.join('\n'));
  expect(table.names).toEqual(['id', 'score', 'note', 'home.phone', 'tags', '__proto__']);
  expect(table.values).toEqual([
    ['12345678901234567891', null, 'NaN', null, null, null],
    ['2', 1.234, null, 'x', '[1,{"a":2}]', 1],
  ]);
  expect(table.columns[3].label.visibility).toBe('masked');
});

test.each([
  ['P.json', '[\n{"a": 1},\n{"a": secret}]', /line 3, column 7/],
  ['P.json', '[{"a": 1}', /line 1.*close bracket expected/],
  ['P.json', '[]', /no records/],
  ['P.json', '['.repeat(100_000), /nested too deeply/],
  ['P.jsonl', `${'{"a": 1}\n'.repeat(30_000)}{"a": secret`, /line 30001/],
  ['P.jsonl', '[{"a": 1}]', /Rename it/],
])('%s is refused with the cause and none of its data: %#', async (name, text, cause) => {
  const error = await readSample(name, text).catch((thrown) => thrown);
  expect(error.message).toMatch(cause);
  expect(error.message).not.toContain('secret');
});
