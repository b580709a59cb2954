import { describe, expect, test } from 'vitest';
import { buildXlsx } from './build-files.ts';
import { readSample } from './read-sample.ts';

const csv = (text, choices?) => readSample('T.csv', text, choices);

describe('a title, or a header over ragged rows', () => {
  test.each([
    ['Name\nSmith, John\nDoe, Jane\n', 2],
    ['Name\nSmith,John\n', 2],
    ['Name:\nSmith, John\nDoe, Jane\n', 2],
    ['Name\nCher\nSmith, John\nDoe, Jane\n', 3],
    ['Name\n\nSmith, John\nDoe, Jane\n', 3],
    ['Tags\na;b\nc;d\n', 2],
    ['Name,Town\nSmith, John,Oslo, Norway\nDoe, Jane,Rome, Italy\n', 2],
  ])('%j is refused with the line and the choice', async (text, line) => {
    await expect(csv(text)).rejects.toThrow(
      new RegExp(`line ${line},.*headerRow ${line}.*separator`),
    );
  });

  test('either answer gives every row', async () => {
    const names = await csv('Name\nSmith, John\nDoe, Jane\n', { separator: '\t' });
    expect(names).toMatchObject({ names: ['Name'], values: [['Smith, John'], ['Doe, Jane']] });
    const staff = await csv('Staff\nName,City\nAnn,Oslo\n', { headerRow: 2 });
    expect(staff).toMatchObject({ caption: 'Staff', values: [['Ann', 'Oslo']] });
  });

  test.each([
    'Staff\nName,Has\nAnn,3\n',
    'Staff\nName,Has\nAnn,2024-01-31\n',
    'Staff,\nName,Has\nAnn,keys\n',
    'Staff\n\nName,Has\nAnn,keys\n',
  ])('%j plainly has a title', async (text) => {
    expect(await csv(text)).toMatchObject({ caption: 'Staff', names: ['Name', 'Has'], rows: 1 });
  });
});

describe('codes with a point', () => {
  async function read(header, cells, choices?) {
    const table = await csv(
      `Label,${header}\n${cells.map((cell) => `x,${cell}\n`).join('')}`,
      choices,
    );
    return table.values.map((row) => row[1]);
  }

  test.each(['sku', 'ProductCode', 'version', 'Section', 'Part No.', 'clause_number', 'ID'])(
    'keep their spelling under %s',
    async (header) => {
      expect(await read(header, ['1.10', '2.0', '1.10'])).toEqual(['1.10', '2.0', '1.10']);
      expect(await read(header, ['1.100', '1.200'])).toEqual(['1.100', '1.200']);
    },
  );

  test('keep it where two values of a key would become one', async () => {
    expect(await read('Topic', ['1.1', '1.2', '1.10'])).toEqual(['1.1', '1.2', '1.10']);
    expect(await read('Topic', ['1', '1.0'])).toEqual(['1', '1.0']);
    const many = Array.from({ length: 40_000 }, (_, at) => `${Math.floor(at / 20)}.${at % 20}`);
    expect(await read('Topic', many)).toEqual(many);
    expect(await read('Topic', ['1.1', '1.10'], { types: { Topic: 'number' } })).toEqual([
      1.1, 1.1,
    ]);
  });

  test.each([
    ['Price', ['1.10', '1.1']],
    ['Price per SKU', ['1.10', '1.1']],
    ['Cross section', ['1.50', '2.5']],
    ['Reading', ['1.10', '2.20']],
    ['Reading', ['1.10', '1.1', '1.1']],
    ['Code', ['1', '20']],
    ['customer_id', ['12.0', '13.0']],
  ])('%s of %j stays numbers', async (header, cells) => {
    expect(await read(header, cells)).toEqual(cells.map(Number));
  });
});

describe('a .txt file', () => {
  const sheet = 'Name\tQty\r\n"Müller,\nSöhne"\t3\r\n\t\r\nAnn\t\r\n';

  test.each([sheet, Buffer.from(`\ufeff${sheet}`, 'utf16le')])(
    'from Excel is a table: %#',
    async (bytes) => {
      expect((await readSample('a.txt', bytes)).values).toEqual([
        ['Müller,\nSöhne', 3],
        ['Ann', null],
      ]);
    },
  );

  test.each([
    '\tFirst paragraph.\n\tSecond paragraph.\n',
    'One.\t\nTwo.\t\n',
    'To:\tAnn\nFrom:\tBo\n\n"Never closed, she said.\n',
    'One\tline',
  ])('%j is a document', async (text) => {
    expect((await readSample('a.txt', text)).kind).toBe('document');
  });
});

describe('stacked tables', () => {
  const first = 'Name,Qty\nAnn,3\nBob,4\n';

  test.each([
    [`${first}\nTown,People\nOslo,700\n`, 5],
    [`${first},\nTown,Mayor\nOslo,Eva\n`, 5],
    [`${first}Total,7\n\nTowns,\nTown,People\nOslo,700\n`, 7],
    [`${first}\nTown,Mayor,People,Land\nOslo,Eva,700,NO\n`, 5],
    ['Name,Pet\nAnn,cat\n\nTown,People\nOslo,700\n', 4],
    ['Name,Pet\nAnn,cat\n\nProduct,Colour\nHat,red\n', 4],
    ['Name,Pet\nAnn,cat\nBob,dog\n\nTown,Mayor\nOslo,Eva\n', 5],
    ['Name,Ort\nAnn Lee,Bonn\n\nHalter,Tier\nAnn Lee,Hund\n', 4],
    ['Ship,Flag,Port\nTern,Malta,Valletta\n\nCrew,,\nSailor,Rank,\nIvo,Mate,\n', 5],
    ['ship,flag\ntern,malta\n\nsailor,rank\nivo,mate\n', 4],
    ['Area,Q1,Q2\nN,1,2\n\nFirm,2023,2024\nA,5,6\n', 4],
    [`${first}${'Cy,5\n'.repeat(60_000)}\nTown,People\n${'Oslo,7\n'.repeat(60_000)}`, 60_005],
  ])('are refused at the second header: %#', async (text, line) => {
    await expect(csv(text)).rejects.toThrow(`On line ${line}, a second table`);
  });

  test('are one table, where words alone cannot tell, once a person says so', async () => {
    const text = 'Name,Town\nAnn,Oslo\n\nBob,Bonn\nCy,Rome\n';
    await expect(csv(text)).rejects.toThrow(/line 4, a second table may begin.*oneTable/);
    expect((await csv(text, { oneTable: true })).values).toHaveLength(3);
  });

  test('are refused in a sheet', async () => {
    const rows = [['Name', 'Qty'], ['Ann', 3], [], ['Town', 'People'], ['Oslo', 700]];
    await expect(readSample('a.xlsx', buildXlsx({ rows }))).rejects.toThrow(
      'row 4, a second table',
    );
  });

  test.each([
    `${first}\nCy,5\nDi,6\n`,
    `${first}\nCy,n/a\nDi,6\n`,
    `${first}\nName,Qty\nCy,5\nDi,6\n`,
    'Name,Town\nAnn,Oslo\nBob,Bonn\n\nCy,Oslo\nDi,Rome\n',
    'Name,Room\nAnn,B12\nBob,C4\n\nCy,D7\nDi,A1\n',
    'Name,Boss\nAnn,Eva Holm\nBob,Ivo Marin\n\nCy,Jo Park\nDi,Li Wei\n',
    'Name,Pet\nAnn,cat\nBob,dog\n\nCy,fish\nDi,cat\n',
  ])('%j is one table', async (text) => {
    expect((await csv(text)).values.map(([name]) => name)).toEqual(['Ann', 'Bob', 'Cy', 'Di']);
  });
});
