import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readPath } from './read-sample.ts';

const FOLDER = '../shared/data/documents';
const { files } = JSON.parse(readFileSync(`${FOLDER}/expected.json`, 'utf8'));

test.each(files.filter((file) => file.expect === 'text'))('$file', async ({ file, phrases }) => {
  const { passages, tables } = await readPath(`${FOLDER}/${file}`);
  const texts =
    passages?.map(({ text }) => text) ??
    tables.flatMap(({ caption = '', names, values }) => [caption, ...names, ...values.flat()]);
  const flat = texts.map((text) => String(text).replace(/\s+/g, ' '));
  for (const phrase of phrases) expect(flat).toContainEqual(expect.stringContaining(phrase));
});

test.each(files.filter((file) => file.expect === 'refuse'))(
  '$file is refused',
  async ({ file }) => {
    await expect(readPath(`${FOLDER}/${file}`)).rejects.toThrow(/no text layer.*scanned/);
  },
);

test('a title above the header is no column', async () => {
  const table = await readPath(`${FOLDER}/title-above-table.xlsx`);
  expect(table).toMatchObject({ names: ['Year', 'Freshwater Ducks'], rows: 6 });
});
