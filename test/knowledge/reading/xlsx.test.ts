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

test('says what the workbook shows but does not hold', async () => {
  const rows = [
    ['A', 'B'],
    [value('#DIV/0!', 't="e"'), { xml: '<f>1+1</f><v/>' }],
    [1, 2],
  ];
  const zeros = (parts) => ({
    ...parts,
    'xl/styles.xml': parts['xl/styles.xml'].replace('yyyy-mm-dd', '00000'),
  });
  const { notes } = await book({ S: rows }, zeros);
  for (const cause of ['error', 'no saved result', 'leading zeros'])
    expect(notes.join()).toContain(cause);
  expect((await book({ S: [['A'], [{ xml: '<f>1+1</f><v>2</v>' }]] })).notes).toEqual([]);
});

test('refuses a sheet that one stray cell makes vast', async () => {
  const rows = [...Array(3000).fill([1]), [{ address: 'XFD3001', xml: '<v>1</v>' }]];
  await expect(book({ S: rows })).rejects.toMatchObject({ code: 'too_large' });
});
