import { describe, expect, test } from 'vitest';
import { readSample } from './read-sample.ts';

async function column(cells, { header = 'Value', separator = ',', ...choices } = {}) {
  const lines = cells.map((cell) => `x${separator}"${cell}"`);
  const table = await readSample(
    'T.csv',
    [`Key${separator}${header}`, ...lines].join('\n'),
    choices,
  );
  return { ...table, ...table.columns[1], cells: table.values.map((row) => row[1]) };
}

describe('types', () => {
  test.each([
    [['1', '-20', '0', ''], 'integer', [1, -20, 0, null]],
    [['12.0', '1.5E+03', '１２'], 'integer', [12, 1500, 12]],
    [['14.00', '3'], 'number', [14, 3]],
    [['.5', '1,234.5', '(2.25)', '−3', '4.5-'], 'number', [0.5, 1234.5, -2.25, -3, -4.5]],
    [['1 234,5', '0,1'], 'number', [1234.5, 0.1]],
    [['1,234,567', '12,34,567'], 'integer', [1234567, 1234567]],
    [['1.234', '2.345'], 'number', [1.234, 2.345]],
    [['12,50 €', '-3 €'], 'number', [12.5, -3]],
    [['7%', '10.2 %'], 'number', [0.07, 0.102]],
    [['TRUE', 'false'], 'boolean', [1, 0]],
    [['1/31/2024', '2/3/2024'], 'date', ['2024-01-31', '2024-02-03']],
    [['31.01.2024', '02.03.2024'], 'date', ['2024-01-31', '2024-03-02']],
    [
      ['2024/1/31', '29 Feb 2024', 'March 3rd, 2024'],
      'date',
      ['2024-01-31', '2024-02-29', '2024-03-03'],
    ],
    [['4-Jul-96', '3. März 2024'], 'date', ['1996-07-04', '2024-03-03']],
    [
      ['1/31/2024 12:05 AM', '2/1/2024'],
      'datetime',
      ['2024-01-31 00:05:00', '2024-02-01 00:00:00'],
    ],
    [['2024-01-01T00:30:00.250+01:00'], 'datetime', ['2023-12-31 23:30:00.25']],
  ])('%j is %s', async (cells, type, values) => {
    expect(await column(cells)).toMatchObject({ type, cells: values });
  });

  test.each([
    [['007', '12']],
    [['12345678901234567890', '1']],
    [['9007199254740993']],
    [['+4930123456']],
    [['12E3', '45E1']],
    [['$5', '€5']],
    [['2023-02-29']],
    [['1.2.10', '1.3.11']],
    [['NA', 'DE']],
    [['n/a', '-']],
    [['10.0.0.1']],
  ])('%j stays as typed', async (cells) => {
    expect(await column(cells)).toMatchObject({ type: 'text', cells });
  });

  test('the header tells codes and compact dates from numbers', async () => {
    expect((await column(['12209'], { header: 'ZIP' })).cells).toEqual(['12209']);
    expect((await column(['4155550100'], { header: 'Phone' })).cells).toEqual(['4155550100']);
    expect((await column(['1.10', '1.1'], { header: 'Version' })).cells).toEqual(['1.10', '1.1']);
    expect((await column(['20240131'], { header: 'ship_date' })).cells).toEqual(['2024-01-31']);
    expect((await column(['20240131'])).cells).toEqual([20240131]);
  });

  test('serial dates are named, and converted on request', async () => {
    for (const header of ['Date', 'Shipped', 'created_at', 'Due']) {
      expect((await column(['45322'], { header })).notes.join()).toContain('serial');
    }
    expect((await column(['45322'], { header: 'Speed' })).notes).toEqual([]);
    expect((await column(['45322'], { types: { Value: 'date' } })).cells).toEqual(['2024-01-31']);
  });

  test('a stray word is named by its line, and refused if the type was chosen', async () => {
    const cells = ['1', '2', 'about 3', '4', '5', '6'];
    expect((await column(cells)).notes.join()).toMatch(/Value is kept as text.*line 4/);
    await expect(column(cells, { types: { Value: 'number' } })).rejects.toThrow(/line 4.*Value/);
    expect((await column(['1'], { types: { Value: 'text' } })).cells).toEqual(['1']);
  });
});

describe('ambiguity', () => {
  test('day and month are asked for, and nothing is guessed', async () => {
    const cells = ['01/02/2024', '03/04/2024'];
    const questions = [{ choice: 'dateOrder', options: ['dmy', 'mdy'], columns: ['Value'] }];
    expect(await column(cells)).toMatchObject({ type: 'text', cells, questions });
    expect((await column(cells, { dateOrder: 'dmy' })).cells).toEqual(['2024-02-01', '2024-04-03']);
    expect((await column(cells, { dateOrder: 'mdy' })).cells).toEqual(['2024-01-02', '2024-03-04']);
  });

  test.each([
    ['1,234', ',', 1.234],
    ['1.234', ';', 1234],
  ])('%s between %s is asked for', async (cell, separator, withDecimalComma) => {
    const questions = [{ choice: 'decimalMark' }];
    expect(await column([cell], { separator })).toMatchObject({ cells: [cell], questions });
    const chosen = await column([cell], { separator, decimalMark: ',' });
    expect(chosen).toMatchObject({ cells: [withDecimalComma], questions: [] });
  });

  test('another column can settle it', async () => {
    const table = await readSample('T.csv', 'a;b;c;d\n01/02/2024;13/02/2024;1.234;0,5\n');
    expect(table.values).toEqual([['2024-02-01', '2024-02-13', 1234, 0.5]]);
  });
});

describe('a late row', () => {
  test.each([
    ['5', '6', 'integer', 5, 6, 1],
    ['5', '2.5', 'number', 5, 2.5, 2],
    ['5', '007', 'text', '5', '007', 2],
    ['', '7', 'integer', null, 7, 2],
    ['', 'word', 'text', null, 'word', 1],
    ['01/02/2024', '01/13/2024', 'date', '2024-01-02', '2024-01-13', 2],
    ['5', '1,234', 'text', '5', '1,234', 2],
  ])('%j and then %j', async (early, late, type, first, last, passes) => {
    const read = await column([...Array(40_000).fill(early), late]);
    expect(read).toMatchObject({ type, passes, rows: 40_001 });
    expect(read.begun[1].type).toBe(type);
    expect([read.cells.length, read.cells[0], read.cells.at(-1)]).toEqual([40_001, first, last]);
  });
});

describe('proposed labels', () => {
  test.each([
    'E-mail',
    'work_email',
    'HomePhone',
    'Mobile No.',
    'BillingAddress',
    'Address Line 1',
    'IBAN',
    'Account Number',
    'CreditCardNumber',
    'SSN',
    'passport_no',
    'NationalID',
    'Telefon',
    'Straße',
  ])('%s starts masked', async (header) => {
    expect((await column(['x1'], { header })).label.visibility).toBe('masked');
  });

  test.each([
    'AddressID',
    'PhoneType',
    'EmailVerified',
    'CompanyName',
    'ContactName',
    'Hotel',
    'AccountId',
    'OrderNumber',
    'Automobile',
    'CardType',
    'Trace',
    'Race Time',
    'ProductName',
    'IPAddress',
  ])('%s starts visible', async (header) => {
    expect((await column(['x1'], { header })).label.visibility).toBe('visible');
  });

  test.each(['Diagnosis', 'religion', 'Ethnicity', 'UnionMember', 'Sexual orientation'])(
    '%s starts hidden',
    async (header) => {
      const { label } = await column(['x'], { header });
      expect(label).toMatchObject({ visibility: 'hidden', special: true });
    },
  );

  test.each([
    [['a@example.com', 'b@example.com'], 'masked'],
    [['4111111111111111', '5555555555554444'], 'masked'],
    [['378282246310005'], 'masked'],
    [['DE89 3704 0044 0532 0130 00'], 'masked'],
    [['078-05-1120'], 'masked'],
    [['+44 20 7946 0000'], 'masked'],
    [['Muslim', 'Catholic', 'None'], 'hidden'],
    [['Christian', 'Anna'], 'visible'],
    [Array.from({ length: 50 }, (_, index) => `40000000000000${index + 10}`), 'visible'],
  ])('values %# decide under a header that says nothing', async (cells, visibility) => {
    expect((await column(cells)).label.visibility).toBe(visibility);
  });

  test('free text starts past 80 characters', async () => {
    expect((await column(['x'.repeat(80)])).label.freeText).toBe(false);
    expect((await column(['x'.repeat(81)])).label.freeText).toBe(true);
  });
});
