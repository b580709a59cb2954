import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { redact } from '../../gateway/kernel/release/redact-text.ts';
import { readPath } from '../knowledge/reading/read-sample.ts';

const DATA = '../shared/data';

async function readCells(set) {
  const cells = [];
  for (const file of readdirSync(`${DATA}/${set}/tables`)) {
    const { names, values } = await readPath(`${DATA}/${set}/tables/${file}`);
    for (const row of values) {
      for (const [index, value] of row.entries()) {
        if (value !== null) cells.push({ column: names[index], text: String(value) });
      }
    }
  }
  return cells;
}

test.each([
  ['northwind', 0.9, []],
  // A song that is named after an address.
  ['chinook', 1, [{ column: 'Name', text: '22 Acacia Avenue' }]],
])('%s: contact details go, and nothing else', async (set, shareFoundBare, falseHits) => {
  const cells = await readCells(set);
  const isContact = ({ column }) => /Phone|Fax|Email|Address/.test(column);
  expect(cells.filter((cell) => !isContact(cell) && redact(cell.text).count > 0)).toEqual(
    falseHits,
  );

  const details = cells.filter(({ column }) => /Phone|Fax|Email/.test(column));
  const leaves = (sentence) => /[\d@]/.test(redact(sentence).text);
  expect(details.filter(({ text }) => leaves(`Their phone is ${text}.`))).toEqual([]);
  // With no label, a short local number cannot be told from a key.
  const found = details.filter(({ text }) => !leaves(`Try ${text} today.`));
  expect(found.length / details.length).toBeGreaterThanOrEqual(shareFoundBare);
});

test('an order can be told of in full', async () => {
  const { values } = await readPath(`${DATA}/northwind/tables/Orders.csv`);
  const lines = values.map((row) => `${row.slice(0, 8).join(' ')}, ${row[12]}`);
  expect(lines.filter((line) => redact(line).count > 0)).toEqual([]);
});

test('an invoice loses its contact details and keeps its numbers', async () => {
  const { passages } = await readPath(`${DATA}/documents/invoice-tables.pdf`);
  const original = passages.map(({ text }) => text).join('\n');
  const expected = original
    .replace(/\((?:425|416)\) (?:111-1111|000-0000|555-1234)/g, '[redacted phone]')
    .replace(/gabriel@contoso\.com|batman@wayneindustries\.com/g, '[redacted email]')
    .replaceAll('123 Main Street', '[redacted address]');
  expect(redact(original)).toEqual({ text: expected, count: 8 });
});
