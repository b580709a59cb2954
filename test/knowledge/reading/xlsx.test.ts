import { expect, test } from 'vitest';
import { buildXlsx } from './build-files.ts';
import { readSample } from './read-sample.ts';

const book = (sheets, changeParts?) => readSample('Book.xlsx', buildXlsx(sheets, changeParts));
const value = (typed, attributes = '') => ({ xml: `<v>${typed}</v>`, attributes });

test('every sheet that holds anything is a table', async () => {
  const sheet = [['Id'], [1]];
  const names = async (sheets) => (await book(sheets)).tables.map(({ name }) => name);
  expect(await names({ One: sheet, Blank: [], Two: sheet })).toEqual(['Book.One', 'Book.Two']);
  expect(await names({ One: sheet, Blank: [] })).toEqual(['Book']);
});

test('cells keep their meaning', async () => {
  const table = await book({
    S: [
      [null, 'Stock report'],
      [],
      [null, 'Code', 'Price', 'Due', 'Opens', 'Paid', 'Card'],
      [
        null,
        '007',
        1.234,
        value(45322, 's="3"'),
        value(0.35416666666, 's="4"'),
        value(1, 't="b"'),
        4111111111111111,
      ],
      [null, 8, 0.1 + 0.2, '2024-02-01', null, value(0, 't="b"'), null],
      [null, 9, '2,5', null, null, null, null],
    ],
  });
  expect(table.caption).toBe('Stock report');
  expect(table.values).toEqual([
    ['007', 1.234, '2024-01-31', '08:30:00', 1, '4111111111111111'],
    ['8', 0.3, '2024-02-01', null, 0, null],
    ['9', 2.5, null, null, null, null],
  ]);
});

const withFormat = (code) => (parts) => ({
  ...parts,
  'xl/styles.xml': parts['xl/styles.xml'].replace('"yyyy-mm-dd"', `"${code}"`),
});

test.each([
  ['00000', 1234, '01234'],
  ['00000\\-0000', 12345678, '01234-5678'],
  ['[$-409]d\\-mmm\\-yy;@', 45322, '2024-01-31'],
  ['dd/mm/yyyy', 1, '1900-01-01'],
  ['[h]:mm', 1.5, '36:00:00'],
  ['0.0 &quot;days&quot;', 2.5, 2.5],
  ['[Red]#,##0.00_);General', 2.5, 2.5],
])('the format %s makes %d into %j', async (code, held, read) => {
  const { values } = await book({ S: [['A'], [value(held, 's="3"')]] }, withFormat(code));
  expect(values).toEqual([[read]]);
});

test('reads the 1904 calendar, and shared text with its styles and guides left out', async () => {
  const text =
    '<x:sst><x:si><x:r><x:t>a &amp;</x:t></x:r><x:r><x:t> b</x:t></x:r><x:rPh><x:t>c</x:t></x:rPh></x:si></x:sst>';
  const rels = 'xl/_rels/workbook.xml.rels';
  const { values } = await book(
    {
      S: [
        ['A', 'B'],
        [value(0, 't="s"'), value(43860, 's="3"')],
      ],
    },
    (parts) => ({
      ...parts,
      'xl/text.xml': text,
      [rels]: parts[rels].replace(
        '<Relationship ',
        '<Relationship Type="x/sharedStrings" Target="/xl/text.xml"/>$&',
      ),
      'xl/workbook.xml': parts['xl/workbook.xml'].replace(
        '<sheets>',
        '<workbookPr date1904="1"/>$&',
      ),
    }),
  );
  expect(values).toEqual([['a & b', '2024-01-31']]);
});

test('says what the workbook shows but does not hold', async () => {
  const rows = [
    ['A', 'B'],
    [1, 2],
    [value('#DIV/0!', 't="e"'), { xml: '<f>1+1</f><v/>' }],
  ];
  const { notes, values } = await book({ S: rows });
  expect(values[1]).toEqual([null, null]);
  expect(notes.join()).toMatch(/no saved result.*In A, marks/);
  const saved = await book({ S: [['A'], [{ xml: '<f>1+1</f><v>2</v>' }]] });
  expect(saved).toMatchObject({ notes: [], values: [[2]] });
});

test('refuses a stray cell far out, and a sheet that is cut short', async () => {
  const rows = [['A'], [{ address: 'XFD2', xml: '<v>1</v>' }]];
  await expect(book({ S: rows })).rejects.toThrow(/row 2 has a value in column 16384/);
  const part = 'xl/worksheets/sheet0.xml';
  const cutShort = (parts) => ({ ...parts, [part]: parts[part].replace(/<\/sheetData>.*/, '') });
  await expect(book({ S: [['A'], [1]] }, cutShort)).rejects.toThrow('damaged');
});
