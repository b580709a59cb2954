import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readSample } from './read-sample.ts';

const csv = (text, choices?) => readSample('Stock.csv', text, choices);
const HEADER = 'Id,Name,Price,Due';
const BODY = '1,"Müller, Söhne",1234.5,2024-01-31\n2,Café “Crème”,0.25,2024-02-03\n3,Ørsted,,\n';
const CLEAN = `${HEADER}\n${BODY}`;
const ROWS = [
  [1, 'Müller, Söhne', 1234.5, '2024-01-31'],
  [2, 'Café “Crème”', 0.25, '2024-02-03'],
  [3, 'Ørsted', null, null],
];
const EUROPEAN =
  'Id;Name;Price;Due\n1;Müller, Söhne;1.234,5;31.01.2024\n2;Café “Crème”;0,25;03.02.2024\n3;Ørsted;;\n';
const windows1252 = (text) => Buffer.from(text.replace('“', '\x93').replace('”', '\x94'), 'latin1');

describe('a file as people save it', () => {
  test.each(
    Object.entries({
      clean: CLEAN,
      'Windows line ends': CLEAN.replaceAll('\n', '\r\n'),
      'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
      'mixed line ends': CLEAN.replace('\n', '\r\n').replace('31\n', '31\r'),
      'no last line end': CLEAN.trimEnd(),
      'byte-order mark': `\ufeff${CLEAN}`,
      'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
      'UTF-16, big end first': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
      'Windows-1252': windows1252(CLEAN),
      'separate accents': CLEAN.normalize('NFD'),
      'semicolons and decimal commas': EUROPEAN,
      tabs: EUROPEAN.replaceAll(';', '\t'),
      bars: EUROPEAN.replaceAll(';', '|'),
      'a line that names the separator': `sep=;\n${EUROPEAN}`,
      'spaces after separators': CLEAN.replace(/,(?! S)/g, ', '),
      'a title': `Stock, March\n\n${CLEAN}`,
      'a padded title': `Stock,,,\n,,,\n${CLEAN}`,
      'export details': `Exported:,2024-03-01\nBy:,Stores\n${CLEAN}`,
      'group names': `Item,,Terms,\n${CLEAN}`,
      units: `${HEADER}\n,,EUR,\n${BODY}`,
      'empty rows': `\n${CLEAN.replaceAll('\n', '\n,,,\n  \n')}`,
      'a repeated header': CLEAN.replace('3,Ø', `${HEADER}\n3,Ø`),
      'a separator at the end': CLEAN.replaceAll('\n', ',\n'),
      'a totals row': `${CLEAN}Total,,1234.75,\n`,
      'a remark below': `${CLEAN}\nPrinted by the stores office\n`,
      'a code fence': `\`\`\`csv\n${CLEAN}\`\`\`\n`,
      placeholders: CLEAN.replace('Ørsted,,', 'Ørsted,#DIV/0!,n/a'),
      currency: CLEAN.replace('1234.5', '"$1,234.50"'),
    }),
  )('%s', async (_name, bytes) => {
    const table = await csv(bytes);
    expect(table.names).toEqual(['Id', 'Name', 'Price', 'Due']);
    expect(table.types).toEqual(['integer', 'text', 'number', 'date']);
    expect(table.values).toEqual(ROWS);
    expect(table.questions).toEqual([]);
  });

  test('keeps what stands above and below as the caption, and out of the notes', async () => {
    const table = await csv(`Secret plan\n\n${CLEAN}Total,,1234.75,\n`);
    expect(table.caption).toBe('Secret plan\nTotal 1234.75');
    expect(table.notes.join()).toMatch(/header is on line 3.*From line 7/);
    expect(table.notes.join()).not.toContain('Secret');
  });

  test('keeps a last row named Total that does not add up', async () => {
    expect((await csv('Firm,Sales\nShell,5\nBP,7\nTotal,9\n')).rows).toBe(3);
    expect((await csv('Firm,Sales\nShell,5\nBP,7\nTotal,12\n')).rows).toBe(2);
  });

  test.each([
    ['N Total', 'S Total', 'Grand Total'],
    ['Total N', 'Total S', 'Total'],
    ['Subtotal', 'Subtotal', 'Total'],
  ])('leaves out the subtotals %s and %s, and the %s', async (north, south, all) => {
    const table = await csv(
      `Area,Item,Sales\nN,a,5\nN,b,7\n${north},,12\nS,a,1\nS,b,2\n${south},,3\n${all},,15\n`,
    );
    expect(table.values.map(([, , sales]) => sales)).toEqual([5, 7, 1, 2]);
    expect(table.notes).toContain('Rows of subtotals were left out: 2.');
  });

  test('leaves out the subtotal of a group that is longer than a batch', async () => {
    const group = (name) => `${`${name},some item,1\n`.repeat(100_000)}${name} Total,,100000\n`;
    expect((await csv(`Area,Item,Sales\n${group('N')}${group('S')}`)).rows).toBe(200_000);
  });

  test('keeps a row that is named like a subtotal and does not add up', async () => {
    expect((await csv('Brand,Sales\nColgate,5\nColgate Total,7\nCrest,9\n')).rows).toBe(3);
    expect((await csv('Brand,Sales\nCrest,7\nColgate Total,7\nAim,9\n')).rows).toBe(3);
  });

  test('says that the year is in doubt, where it is', async () => {
    const { questions } = await csv('Id,Due\n1,31.01.24\n');
    expect(questions[0].message).toMatch(/day, month and year cannot be told apart/);
  });

  test('does not blame a value for a column of codes being text', async () => {
    expect((await csv('Town,zip\nAlbany,12207\n')).notes).toEqual([]);
  });

  test('names every column once', async () => {
    const table = await csv(',a,A,a 2,"two\nlines",__proto__\nx,1,2,3,4,5\n');
    expect(table.names).toEqual(['Column 1', 'a', 'A 3', 'a 2', 'two lines', '__proto__']);
  });

  test('does not take a record for the header', async () => {
    const table = await csv('Ann,ann@example.com,4\nBob,bob@example.com,5\n');
    expect(table.names).toEqual(['Column 1', 'Column 2', 'Column 3']);
    expect(table.rows).toBe(2);
    expect((await csv('Region,2023,2024\nNorth,1,2\n')).names).toEqual(['Region', '2023', '2024']);
    expect((await csv('Size,8,10\nA,1,2\n', { headerRow: 1 })).names).toEqual(['Size', '8', '10']);
  });

  test.each([
    ['Report,Q1\nDate,2024-01-01\n\nName,Qty\nAnn,1\n', ['Name', 'Qty']],
    ['Name,Qty\nAnn,3\n\nBob,unknown\nCy,4\n', ['Name', 'Qty']],
    ['Name,Qty\n\nBob,unknown\nCy,4\n', ['Name', 'Qty']],
    ['Name:,City:\nAnn,Oslo\nBob,Rome\n', ['Name:', 'City:']],
    ['Item,,Amounts\n,Name,Qty\n,Ann,1\n', ['Name', 'Qty']],
    ['Ducks seen\n\nYear\n2019\n', ['Year']],
    ['Product,2024\nA,5\n', ['Product', '2024']],
  ])('finds the header of %j', async (text, names) => {
    expect((await csv(text)).names).toEqual(names);
  });

  test('quotes that are part of a value stay, and those that guard zeros go', async () => {
    const text = 'Name\tZip\n"Big Al" Smith\t="007"\n"a ""b"" c"\t5" disk\n';
    expect((await readSample('a.tsv', text)).values).toEqual([
      ['"Big Al" Smith', '007'],
      ['a "b" c', '5" disk'],
    ]);
  });

  test('reads a header alone, and a single column', async () => {
    expect(await csv('a,b\n')).toMatchObject({ rows: 0, begun: [{ name: 'a' }, { name: 'b' }] });
    expect((await csv('Tags\na;b\nc\nd\n')).values).toEqual([['a;b'], ['c'], ['d']]);
  });

  test('reads a chosen encoding, and says when it guessed one', async () => {
    const bytes = Buffer.from([0x61, 0x0a, 0xc4, 0xe0, 0x0a]);
    expect((await csv(bytes, { encoding: 'windows-1251' })).values).toEqual([['Да']]);
    expect((await csv(windows1252(CLEAN))).notes.join()).toContain('windows-1252');
    await expect(csv(bytes, { encoding: 'utf-8' })).rejects.toThrow('not valid utf-8');
  });

  test('any quoted text comes back, across chunks too', async () => {
    const piece = fc.constantFrom('a', 'é', '😀', ',', '"', '\n', '\r\n', ' ', ', "', ';');
    const cell = fc.array(piece, { maxLength: 8 }).map((pieces) => `<${pieces.join('')}>`);
    const rows = await fc.sample(fc.tuple(cell, cell), { seed: 1, numRuns: 30_000 });
    const lines = rows.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`).join());
    expect((await csv(`a,b\r\n${lines.join('\r\n')}`)).values).toEqual(rows);
  });
});

describe('a broken file', () => {
  const long = `a,b\n"two\nlines",1\n${'filler,1\n'.repeat(40_000)}`;
  test.each([
    ['a,b\n1,"open\n2,x\n', /line 2, a quote is opened and never closed/],
    ['a,b\n1,"open\n2,"x"\n', /line 2, a quoted value is not closed/],
    ['a,b\n1,2\n\n3,4,5\n', /line 4, the number of cells is 3, but the header has 2/],
    ['a,b\n1,2,3,4,5\n', /line 2, the number of cells is 5/],
    ['a,b,c\n1,2,3\n4,5', /line 3, the number of cells is 2.*padShortRows/],
    [`${long}x,1,2\n`, /line 40004, the number of cells/],
    [`${long}"x,1\n`, /line 40004, a quote/],
    ['', /empty/],
    [`${'\n'.repeat(1e6)}a,b`, /rows are empty/],
    [' \n,,\n', /empty/],
    [Buffer.from('a,b\n1,2\n', 'utf16le'), /does not hold text/],
  ])('is refused with the place and the cause: %#', async (bytes, message) => {
    await expect(csv(bytes)).rejects.toMatchObject({
      code: 'unreadable_file',
      message: expect.stringMatching(message),
    });
  });

  test('short rows are padded on request', async () => {
    const table = await csv('a,b,c\n1,2,3\n4,5', { padShortRows: true });
    expect(table.values[1]).toEqual([4, 5, null]);
  });
});
