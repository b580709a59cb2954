import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { UNCACHED_ROWS } from '../../gateway/knowledge/query/one-pass.ts';
import { link, useWorkspace } from './shop.ts';

const fixture = useWorkspace();
let shop;
beforeAll(async () => void (shop = await fixture.shop()));
const rowsOf = async (type, query) => (await shop.query(type, query)).rows;

test('an aggregate counts each object once, whatever links are followed', async () => {
  const freight = (property) => ({ fn: 'sum', property, as: 'freight' });
  const value = (property) => ({ fn: 'sum', property, as: 'value' });
  const totals = [{ freight: 35.75, value: 69 }];
  expect(
    await rowsOf('Lines', { aggregate: [freight('Orders.Freight'), value('Price * Units')] }),
  ).toEqual(totals);
  expect(
    await rowsOf('Orders', { aggregate: [freight('Freight'), value('Lines.Price * Lines.Units')] }),
  ).toEqual(totals);
});

test('groups by month and year, with having and sort', async () => {
  const byMonth = { groupBy: [{ property: 'Placed', by: 'month', as: 'month' }] };
  expect(
    await rowsOf('Orders', { ...byMonth, having: [{ property: 'count', op: 'gt', value: 1 }] }),
  ).toEqual([{ month: '2024-02', count: 2 }]);
  expect(
    await shop.query('Customers', {
      groupBy: [{ property: 'Orders.Placed', by: 'year' }],
      aggregate: [{ fn: 'count', property: 'Orders' }],
      sort: [{ by: 'count_Orders', direction: 'desc' }],
      limit: 1,
    }),
  ).toMatchObject({ rows: [{ 'Orders.Placed_year': 2024, count_Orders: 3 }], total: 3 });
});

test('finds objects with no linked object', async () => {
  expect(
    await shop.column('Customers', 'Id', { where: [{ link: 'Orders', has: 'none' }] }),
  ).toEqual([3]);
  expect(
    await shop.column('Customers', 'Id', { where: [{ link: 'Orders.Lines', has: 'none' }] }),
  ).toEqual([3, 4]);
});

test('compares with relative dates, and takes a day to include its times', async () => {
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
  const kb = await fixture.kb({
    'T.csv': `Id,At,Ok\n1,${daysAgo(40)} 10:00,true\n2,${daysAgo(5)} 23:59,false\n`,
  });
  const ids = (condition) => kb.column('T', 'Id', { where: [{ property: 'At', ...condition }] });
  expect(await ids({ op: 'gte', relative: { amount: -1, unit: 'month' } })).toEqual([2]);
  expect(await ids({ op: 'lte', value: daysAgo(5) })).toEqual([1, 2]);
  expect(await ids({ op: 'lt', value: `${daysAgo(5)}T12:00:00` })).toEqual([1]);
  expect(
    await kb.column('T', 'Ok', { where: [{ property: 'Ok', op: 'eq', value: true }] }),
  ).toEqual([true]);
});

test('names the links within a type, and a second link between two types', async () => {
  const kb = await fixture.kb(
    { 'Staff.csv': 'Id,Name,Boss\n1,Ada,\n2,Bea,1\n', 'Jobs.csv': 'Maker,Checker\n2,1\n' },
    [
      link('Staff', 'Boss', 'Staff', 'Id'),
      link('Jobs', 'Maker', 'Staff', 'Id'),
      link('Jobs', 'Checker', 'Staff', 'Id'),
    ],
  );
  const { links } = await kb.run('ontology.get');
  expect(links.map(({ name, reverseName }) => [name, reverseName])).toEqual([
    ['Boss', 'Staff by Boss'],
    ['Staff', 'Jobs'],
    ['Checker', 'Jobs by Checker'],
  ]);
  expect(await kb.column('Jobs', 'Staff.Boss.Name')).toEqual(['Ada']);
  expect(await kb.column('Staff', 'Staff by Boss.Name')).toEqual(['Bea', null]);
});

test("a caller's text is only ever a value", async () => {
  const values = [`'; DROP TABLE source; --`, '%', '_', '\\'];
  for (const value of values) {
    for (const op of ['eq', 'contains']) {
      expect(
        (await shop.query('Customers', { where: [{ property: 'Name', op, value }] })).total,
      ).toBe(0);
    }
  }
});

test('a query that cannot be answered says why', async () => {
  const where = (condition) => ({ where: [{ property: 'Freight', ...condition }] });
  const cases = [
    [{ select: ['Customers.Town'] }, /no property "Town" on Customers. Choose from: Id, Name/],
    [
      { where: [{ link: 'Clients', has: 'some' }] },
      /no link "Clients" from Orders. Choose from: Customers, Lines/,
    ],
    [where({ op: 'gt', value: 'lots' }), /must be a number/],
    [where({ op: 'contains', value: '1\0x' }), /no NUL/],
    [where({ op: 'gt' }), /exactly one of/],
    [where({ op: 'gt', other: 'Placed' }), /compares number with date/],
    [{ aggregate: [{ fn: 'sum', property: 'Code' }] }, /needs a number/],
    [{ select: ['sum(Freight)'] }, /use "aggregate"/],
    [{ select: ['(Freight'] }, /not closed/],
    [{ select: ['Freight', 'Freight'] }, /same name/],
    [{ select: [`${'('.repeat(900)}1${')'.repeat(900)}`] }, /nest 32 deep/],
    [{ select: [`${'Customers.Orders.'.repeat(7)}Code`] }, /12 links at most/],
  ];
  for (const [query, cause] of cases)
    await expect(shop.query('Orders', query)).rejects.toThrow(cause);
});

test('a link through values that a branch corrects does not compare every pair of rows', async () => {
  const rows = Array.from({ length: 20_000 }, (_, id) => `k  ${id},k ${id}`).join('\n');
  const kb = await fixture.kb({ 'T.csv': `Messy,Clean\n${rows}\n` }, [
    { ...link('T', 'Clean', 'T', 'Messy'), name: 'Twin' },
  ]);
  await kb.run('branch.create', { name: 'b' });
  await kb.draft('b', { kind: 'trim_values', type: 'T', property: 'Messy' });
  const { rows: counts } = await kb.query('T', {
    branch: 'b',
    aggregate: [{ fn: 'count', property: 'Twin' }],
  });
  expect(counts).toEqual([{ count_Twin: 20_000 }]);
});

test('nor does a link through a value that a branch has mapped in many rows', async () => {
  const rows = Array.from({ length: 40_000 }, (_, id) => `${id},${id % 2 ? id : ''}`).join('\n');
  const kb = await fixture.kb({ 'T.csv': `Id,Boss\n${rows}\n` }, [
    { ...link('T', 'Boss', 'T', 'Id'), reverseName: 'Staff' },
  ]);
  await kb.run('branch.create', { name: 'b' });
  await kb.draft('b', {
    kind: 'map_values',
    type: 'T',
    property: 'Boss',
    mapping: [{ from: null, to: 0 }],
  });
  const { rows: counts } = await kb.query('T', {
    branch: 'b',
    aggregate: [{ fn: 'count', property: 'Staff' }],
  });
  expect(counts).toEqual([{ count_Staff: 40_000 }]);
});

test('resolves a name or a key to objects', async () => {
  const resolve = async (text) => (await shop.run('ontology.resolve', { text })).matches;
  expect(await resolve('birch gmbh')).toEqual([
    { type: 'Customers', key: 'Id = 2', property: 'Name', value: 'Birch GmbH', match: 'exact' },
  ]);
  expect((await resolve('12'))[0]).toMatchObject({ type: 'Orders', key: 'OrderId = 12' });
  expect(await resolve('nobody')).toEqual([]);
});

test('resolves a name that spans properties, or is typed without its accents', async () => {
  const kb = await fixture.kb({
    'Staff.csv': 'Last,First,Town\nLee,Ann,Orléans\nLee,Bo,York\nRay,Ann,York\n',
  });
  const resolve = async (text) => (await kb.run('ontology.resolve', { text })).matches;
  expect(await resolve('ann lee')).toMatchObject([{ property: 'First, Last', value: 'Ann Lee' }]);
  expect(await resolve('Lee, Bo')).toMatchObject([{ value: 'Lee Bo' }]);
  expect(await resolve('orleans')).toMatchObject([{ property: 'Town', value: 'Orléans' }]);
  expect(await resolve('Bo Ray')).toEqual([]);
});

test.each([
  [{ where: [{ property: 'Name', op: '=', value: 'x' }] }, /where\[0\]\.op: .*"eq"/],
  [{ where: [{ any: [{ link: 'Orders', has: 'any' }] }] }, /where\[0\]\.any\[0\]\.has: .*"some"/],
  [{ groupBy: [{ property: 'Name', by: 'decade' }] }, /groupBy\[0\]\.by: .*"month"/],
])('names the part of %j that is wrong', async (more, cause) => {
  await expect(shop.query('Customers', more)).rejects.toThrow(cause);
});

test('calculated numbers compare and group as the decimals that they show', async () => {
  const kb = await fixture.kb(
    {
      'T.csv': 'Id,Price,Units,Billed\n1,0.1,3,0.3\n2,0.3,1,0.3\n3,19.99,3,59.97\n4,33.4,3,100.1\n',
    },
    [{ kind: 'derive_property', type: 'T', name: 'Gap', formula: 'Price * Units - Billed' }],
  );
  const ids = (test) => kb.column('T', 'Id', { where: [test] });
  expect(await ids({ property: 'Billed', op: 'ne', other: 'Price * Units' })).toEqual([4]);
  expect(await ids({ property: 'Billed - Price * Units', op: 'ne', value: 0 })).toEqual([4]);
  expect(await ids({ property: 'Price * Units', op: 'in', values: [0.3] })).toEqual([1, 2]);
  expect(await ids({ property: 'Gap', op: 'eq', value: 0.1 })).toEqual([4]);
  expect(await kb.column('T', 'Price * Units - Billed')).toEqual([0, 0, 0, 0.1]);
  expect((await kb.query('T', { groupBy: ['Price * Units'] })).total).toBe(3);

  const sums = await fixture.kb({ 'T.csv': 'Of,N\na,0.1\na,0.2\nb,0.4\n' });
  const { rows } = await sums.query('T', {
    groupBy: ['Of'],
    aggregate: [{ fn: 'sum', property: 'N', as: 'all' }],
    having: [{ property: 'all', op: 'gt', value: 0.3 }],
  });
  expect(rows).toEqual([{ Of: 'b', all: 0.4 }]);
});

test('profiles a property', async () => {
  expect(await shop.run('ontology.profile', { type: 'Lines', property: 'Price' })).toEqual({
    type: 'number',
    objects: 4,
    empty: 0,
    distinct: 3,
    range: [{ min: 2.5, max: 30, mean: 9.75 }],
    commonest: [
      { value: 2.5, count: 2 },
      { value: 4, count: 1 },
      { value: 30, count: 1 },
    ],
  });
  expect((await shop.run('ontology.profile', { type: 'Orders', property: 'Freight' })).empty).toBe(
    1,
  );
});

test('sums up a knowledgebase', async () => {
  expect(await shop.run('kb.describe')).toMatchObject({
    objects: 12,
    links: 2,
    documents: 0,
    types: [{ name: 'Customers', key: ['Id'], objects: 4 }, {}, {}],
  });
});

test('a date takes days, in a query and in a derived property', async () => {
  const kb = await fixture.kb(
    {
      'T.csv': `Day,At,Terms,Delay
2024-02-27,2024-12-31 23:30:00.25,3,0.5
2023-02-27,2024-03-01 00:00:00,-58,-1.25
2024-01-01,2024-01-01 10:00:00,,
9999-12-31,2024-01-01 10:00:00,99999999999,1
`,
    },
    [{ kind: 'derive_property', type: 'T', name: 'Due', formula: 'Day + Terms' }],
  );
  const due = ['2024-03-01', '2022-12-31', null, null];
  for (const formula of ['Due', 'Terms + Day', 'add_days(Day, Terms)', 'Day - -Terms']) {
    expect(await kb.column('T', formula)).toEqual(due);
  }
  expect((await kb.column('T', 'At - 1'))[1]).toBe('2024-02-29 00:00:00');
  expect((await kb.column('T', 'At + Delay'))[0]).toBe('2025-01-01 11:30:00.25');
  const halves = ['2024-02-27 12:00:00', '2023-02-25 18:00:00', null, null];
  expect(await kb.column('T', 'Day + Delay')).toEqual(halves);
  const where = [{ property: 'Day + 2', op: 'eq', value: '2024-02-29' }];
  expect(await kb.column('T', 'Terms', { where })).toEqual([3]);
  for (const formula of ['1 - Day', 'Day + Day', 'Day * 2']) {
    await expect(kb.column('T', formula)).rejects.toMatchObject({ code: 'invalid_input' });
  }
});

test('a large type is asked about its links in one pass, with the same answer', async () => {
  const ownerOf = (id) => (id % 7 ? id % 5000 : '');
  const isLate = (id) => id % 97 === 0;
  const ids = Array.from({ length: UNCACHED_ROWS }, (_, id) => id);
  const kb = await fixture.kb(
    {
      'Owners.csv': `Owner\n${ids.slice(0, 6000).join('\n')}\n`,
      'Loans.csv': `Owner,Days\n${ids.map((id) => `${ownerOf(id)},${isLate(id) ? 9 : 1}`).join('\n')}\n`,
    },
    [
      { kind: 'set_key', type: 'Owners', properties: ['Owner'] },
      link('Loans', 'Owner', 'Owners', 'Owner'),
    ],
  );
  const late = new Set(ids.filter(isLate).map(ownerOf)).difference(new Set([''])).size;
  for (const [has, total] of Object.entries({ some: late, none: 6000 - late })) {
    const alone = [{ link: 'Loans', has, where: [{ property: 'Days', op: 'gt', value: 5 }] }];
    const searched = [...alone, { property: 'Owner', op: 'not_empty' }];
    const answer = await kb.query('Owners', { where: alone });
    expect(answer.total).toBe(total);
    expect(answer).toEqual(await kb.query('Owners', { where: searched }));
  }
});

test('exports every row, with text kept from becoming a formula', async () => {
  const rows = Array.from({ length: 150 }, (_, id) => `${id},=cmd()`).join('\n');
  const kb = await fixture.kb({ 'T.csv': `Id,Text\n${rows}\n` });
  const file = (name) => path.join(fixture.workspace.folder, name);
  expect(await kb.run('ontology.export', { type: 'T', path: file('out.csv') })).toMatchObject({
    rows: 150,
  });
  expect(readFileSync(file('out.csv'), 'utf8')).not.toMatch(/,"?=cmd/);
  await kb.run('ontology.export', {
    type: 'T',
    where: [{ property: 'Id', op: 'lt', value: 2 }],
    path: file('out.xlsx'),
  });
  await kb.run('source.import', { path: file('out.xlsx') });
  expect((await kb.query('out')).rows).toEqual([
    { Id: 0, Text: '=cmd()' },
    { Id: 1, Text: '=cmd()' },
  ]);
});
