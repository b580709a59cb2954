import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';
import { writeNewFile } from '../../../gateway/knowledge/writing/write-new-file.ts';
import { writeTable } from '../../../gateway/knowledge/writing/write-table.ts';
import { readPath } from '../reading/read-sample.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-writing-'));
afterAll(() => rmSync(folder, { recursive: true }));
const at = (name) => path.join(folder, name);

test('a file has its name only once it is whole', async () => {
  const seen = [];
  function* watched() {
    for (let row = 0; row < 3; row++) {
      seen.push(existsSync(at('whole.txt')));
      yield `${row}`;
    }
  }
  await writeNewFile(at('whole.txt'), watched());
  expect(seen).toEqual([false, false, false]);
  expect(readFileSync(at('whole.txt'), 'utf8')).toBe('012');
});

const types = ['text', 'integer', 'number', 'boolean', 'date', 'datetime'];
const columns = types.map((type) => ({ name: `A ${type}`, type }));
const rows = [
  ['007', -1, -0.25, 1, '2024-02-29', '2024-01-31 08:30:01'],
  ['Ü, "<b>&amp;"\n_x0041_ \x07 😀', 2, 1e-7, 0, '1850-01-01', '1999-12-31 23:59:59.25'],
  ['last', null, null, null, null, null],
];
const FORMULAS = ['=1+1', '+A1', '-A1', '@SUM(A1)', '\t=1', ' =1', '=1\n2', '＝1'];
const formulas = {
  name: 'a/b:c',
  columns: [{ name: '=header', type: 'text' }],
  rows: FORMULAS.map((text) => [text]),
};

test.each(['csv', 'xlsx'])('%s reads back as it was written', async (format) => {
  const many = Array.from({ length: 900 }, () => rows).flat();
  const file = at(`same.${format}`);
  const written = await writeTable(file, format, { name: 'T', columns, rows: many.values() });
  expect(await readPath(file)).toMatchObject({ types, values: many });
  const bytes = readFileSync(file);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  expect(written).toEqual({ rows: 2700, sha256, sizeBytes: bytes.length });
});

test('no text in a CSV file starts a formula', async () => {
  await writeTable(at('formulas.csv'), 'csv', formulas);
  const guarded = ['=header', ...FORMULAS].map((text) => `"'${text}"\r\n`);
  expect(readFileSync(at('formulas.csv'), 'utf8')).toBe(`\ufeff${guarded.join('')}`);
});

test('text in a workbook is unchanged, and is stored as text', async () => {
  await writeTable(at('formulas.xlsx'), 'xlsx', formulas);
  const parts = unzipSync(readFileSync(at('formulas.xlsx')));
  const sheet = strFromU8(parts['xl/worksheets/sheet1.xml']);
  const texts = [...sheet.matchAll(/t="inlineStr"><is><t [^>]*>([^<]*)/g)].map(([, text]) => text);
  expect(texts).toEqual(['=header', ...FORMULAS]);
  expect(strFromU8(parts['xl/workbook.xml'])).toContain('name="a b c"');
});

test('never replaces a file', async () => {
  writeFileSync(at('taken.csv'), 'mine');
  await expect(writeTable(at('taken.csv'), 'csv', formulas)).rejects.toThrow('already');
  expect(readFileSync(at('taken.csv'), 'utf8')).toBe('mine');
  await expect(writeTable(at('no/x.csv'), 'csv', formulas)).rejects.toThrow('does not exist');
});

test('leaves no file after a failure or a cancel', async () => {
  const long = { ...formulas, rows: [['x'.repeat(40_000)]] };
  await expect(writeTable(at('long.xlsx'), 'xlsx', long)).rejects.toThrow(/A2.*as CSV/);
  await expect(writeTable(at('cut.csv'), 'csv', long, AbortSignal.abort())).rejects.toThrow();
  expect([existsSync(at('long.xlsx')), existsSync(at('cut.csv'))]).toEqual([false, false]);
});
