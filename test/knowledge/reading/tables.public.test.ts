import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readPath } from './read-sample.ts';

const DATA = '../shared/data';
const json = (file) => JSON.parse(readFileSync(`${DATA}/${file}`, 'utf8'));

test.each(readdirSync(`${DATA}/csv/csvs`))('csv-spectrum: %s', async (file) => {
  const { names, values } = await readPath(`${DATA}/csv/csvs/${file}`);
  const records = values.map((row) =>
    Object.fromEntries(names.map((name, index) => [name, String(row[index] ?? '')])),
  );
  expect(records).toEqual(json(`csv/json/${file.replace('.csv', '.json')}`));
});

function typesFor(sqlType) {
  if (/char|text/i.test(sqlType)) return ['text'];
  if (/date/i.test(sqlType)) return ['date', 'datetime'];
  return /int|bit/i.test(sqlType) ? ['integer'] : ['number'];
}

test.each(['northwind', 'chinook'])('%s has its declared rows and types', async (set) => {
  for (const truth of Object.values(json(`${set}/truth.json`).tables)) {
    const table = await readPath(`${DATA}/${set}/tables/${truth.file}`);
    expect(table).toMatchObject({ rows: truth.rows, notes: [], questions: [], passes: 1 });
    expect(table.names).toEqual(truth.columns.map(({ name }) => name));
    for (const [index, { name, sqlType }] of truth.columns.entries()) {
      // Declared as text, but nothing in the file says so.
      if (name !== 'Extension') expect(typesFor(sqlType), name).toContain(table.types[index]);
      const masked = /Address|Phone|Fax|Email/.test(name);
      expect(table.columns[index].label.visibility, name).toBe(masked ? 'masked' : 'visible');
    }
  }
});
