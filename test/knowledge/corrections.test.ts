import { describe, expect, test } from 'vitest';
import { link, rename, useWorkspace } from './shop.ts';

const fixture = useWorkspace();
const onName = { type: 'Customers', property: 'Name' };
const onCountry = { type: 'Customers', property: 'Country' };
const is = (property, value) => ({ property, op: 'eq', value });

describe('each correction gives the same values on a branch and on main, and is undone', () => {
  test.each([
    [
      { kind: 'trim_values', ...onName },
      'Name',
      ['Alder Ltd', 'Birch GmbH', 'Cedar SA', 'Alder Limited'],
    ],
    [
      { kind: 'replace_text', ...onName, find: 'Alder', replacement: `O'Ash` },
      'Name',
      [`O'Ash  Ltd`, 'Birch GmbH', 'Cedar SA', `O'Ash Limited`],
    ],
    [
      {
        kind: 'map_values',
        ...onCountry,
        mapping: [
          { from: 'UK', to: 'France' },
          { from: 'France', to: null },
          { from: null, to: '?' },
        ],
      },
      'Country',
      ['France', 'Germany', null, '?'],
    ],
    [
      {
        kind: 'fix_matching',
        ...onCountry,
        where: [{ property: 'Name', op: 'starts_with', value: 'alder' }],
        value: 'GB',
      },
      'Country',
      ['GB', 'Germany', 'France', 'GB'],
    ],
    [
      { kind: 'fix_object', ...onName, object: { Name: 'Cedar SA' }, value: 'Cèdre' },
      'Name',
      ['Alder  Ltd', 'Birch GmbH', 'Cèdre', 'Alder Limited'],
    ],
    [
      { kind: 'fix_object', type: 'Customers', property: 'Id', object: { Id: 3 }, value: 30 },
      'Id',
      [1, 2, 30, 4],
    ],
    [
      { kind: 'split_property', ...onName, separator: ' ', into: ['Tree', 'Form'] },
      'Form',
      ['Ltd', 'GmbH', 'SA', 'Limited'],
    ],
    [
      { kind: 'derive_property', type: 'Lines', name: 'Total', formula: 'Price * Units / 2' },
      'Total',
      [5, 2, 12.5, 15],
    ],
    [
      { kind: 'retype_property', type: 'Orders', property: 'Code', to: 'integer' },
      'Code',
      [7, 8, null, 10],
    ],
    [
      { kind: 'retype_property', type: 'Lines', property: 'Price', to: 'text' },
      'Price',
      ['2.5', '4', '2.5', '30'],
    ],
    [{ kind: 'remove_duplicates', type: 'Lines', by: ['Item', 'Price'] }, 'Units', [4, 1, 1]],
  ])('%j', async (change, property, values) => {
    const kb = await fixture.shop();
    const original = await kb.query(change.type);
    await kb.run('branch.create', { name: 'b' });
    await kb.draft('b', change);
    const drafted = await kb.query(change.type, { branch: 'b' });
    expect(drafted.rows.map((row) => row[property])).toEqual(values);
    const promoted = await fixture.approve(await kb.card('branch.promote', { branch: 'b' }));
    expect(await kb.query(change.type)).toEqual(drafted);
    await fixture.undo(promoted);
    expect(await kb.query(change.type)).toEqual(original);
  });
});

describe('a retype', () => {
  const retype = (to, more) => ({ kind: 'retype_property', type: 'T', property: 'V', to, ...more });
  const holding = (...values) =>
    fixture.kb({ 'T.tsv': ['N\tV', ...values.map((each, at) => `${at}\t${each}`)].join('\n') });

  test('counts the values that would not convert', async () => {
    const kb = await holding('01/02/2024', '25/02/2024', 'soon');
    const { manifest } = await kb.card('ontology.correct', { changes: [retype('date')] });
    expect(manifest.warnings).toEqual([
      '1 value of T.V would not convert to date, and would be empty.',
    ]);
    expect(manifest.preview.diff[1].samples.map(({ before }) => before)).toEqual(['soon']);
  });

  test.each([
    ['date', ['01/02/2024', '25/02/2024'], ['2024-02-01', '2024-02-25']],
    ['date', ['01/02/2024', '02/25/2024'], ['2024-01-02', '2024-02-25']],
    ['number', ['1.250', '7.5'], [1.25, 7.5]],
    ['number', ['1.250', '7,5'], [1250, 7.5]],
    ['integer', ['1.250', '7.5'], [null, null]],
  ])('to %s reads %j as its other values show', async (to, typed, values) => {
    const kb = await holding(...typed, 'soon');
    await kb.correct(retype(to));
    expect(await kb.column('T', 'V')).toEqual([...values, null]);
  });

  test.each([
    ['date', '01/02/2024', /dateOrder: "dmy" or "mdy"/, { dateOrder: 'mdy' }, '2024-01-02'],
    ['number', '1,250', /decimalMark: "." or ","/, { decimalMark: '.' }, 1250],
  ])('to %s asks about %s, on a branch too', async (to, typed, question, answer, value) => {
    const kb = await holding(typed, 'soon');
    await kb.run('branch.create', { name: 'b' });
    await expect(kb.draft('b', retype(to))).rejects.toThrow(question);
    await kb.correct(retype(to, answer));
    expect(await kb.column('T', 'V')).toEqual([value, null]);
  });

  test("warns of the values in next week's file that it would leave empty", async () => {
    const kb = await holding('5', 'many');
    await kb.correct(retype('integer'));
    const warnings = async (text, mode) => {
      const path = fixture.file('next.csv', `N,V\n${text}`);
      return (await kb.card('source.import', { path, into: 'T', mode })).manifest.warnings;
    };
    expect(await warnings('2,6\n3,\n', 'append')).toEqual([]);
    expect(await warnings('2,6 kg\n3,7 kg\n', 'append')).toEqual([
      '2 new values of T.V would not convert to integer, and would be empty.',
    ]);
  });
});

test('a card counts the objects that it touches', async () => {
  const kb = await fixture.shop();
  const changes = [
    {
      kind: 'fix_matching',
      ...onCountry,
      where: [{ property: 'Id', op: 'lte', value: 2 }],
      value: 'UK',
    },
  ];
  const { preview } = (await kb.card('ontology.correct', { changes })).manifest;
  expect(preview.touches.objects).toBe(1);
  expect(preview.diff[0].samples).toEqual([{ object: '2', before: 'Germany', after: 'UK' }]);
});

test('a derived property follows renames of its inputs and fixes to them', async () => {
  const kb = await fixture.shop();
  await kb.correct({
    kind: 'derive_property',
    type: 'Lines',
    name: 'Total',
    formula: 'Price * (Units + 1)',
  });
  await kb.correct(rename('Lines', 'Units', 'Units sold'), {
    kind: 'fix_object',
    type: 'Lines',
    object: { Item: 'saw' },
    property: 'Price',
    value: 10,
  });
  expect(await kb.column('Lines', 'Total')).toEqual([12.5, 8, 27.5, 20]);
  const { types } = await kb.run('ontology.get', { type: 'Lines' });
  expect(types[0].properties.at(-1).formula).toBe('Price * ([Units sold] + 1)');
  await kb.correct({ kind: 'remove_property', type: 'Lines', property: 'Total' });
  expect(await kb.names('Lines')).not.toContain('Total');
});

test('a merge keeps one object, fills its gaps and repoints links', async () => {
  const kb = await fixture.shop();
  await kb.correct({
    kind: 'merge_objects',
    type: 'Customers',
    keep: { Id: 4 },
    duplicates: [{ Id: 1 }],
  });
  expect(
    await kb.query('Customers', { where: [{ property: 'Name', op: 'contains', value: 'alder' }] }),
  ).toMatchObject({
    rows: [{ Id: 4, Name: 'Alder Limited', Country: 'UK' }],
  });
  expect(await kb.column('Orders', 'Customer')).toEqual([4, 4, 2, 4]);
  expect((await kb.query('Customers', { limit: 1 })).total).toBe(3);
});

test('hiding, describing and unlinking show in the ontology', async () => {
  const kb = await fixture.shop();
  await kb.correct(
    { kind: 'hide_property', ...onCountry },
    { kind: 'hide_type', type: 'Lines' },
    { kind: 'describe_type', type: 'Customers', description: 'Who buys' },
    { kind: 'describe_property', ...onName, description: 'Legal name' },
    { ...link('Orders', 'Customer', 'Customers', 'Id'), kind: 'remove_link' },
  );
  const { types, links } = await kb.run('ontology.get');
  expect([types.map(({ name }) => name), links]).toEqual([['Customers', 'Orders'], []]);
  expect([types[0].description, types[0].properties[1].description]).toEqual([
    'Who buys',
    'Legal name',
  ]);
  expect((await kb.query('Customers')).rows[0]).not.toHaveProperty('Country');
  await kb.correct({ kind: 'show_property', ...onCountry }, { kind: 'show_type', type: 'Lines' });
  expect(await kb.column('Customers', 'Country', { limit: 1 })).toEqual(['UK']);
  expect((await kb.run('ontology.get')).links).toHaveLength(1);
});

test('a link warns of objects that it would leave unmatched', async () => {
  const kb = await fixture.shop();
  const { manifest } = await kb.card('ontology.correct', {
    changes: [link('Lines', 'Units', 'Customers', 'Id')],
  });
  expect(manifest.warnings).toEqual(['1 object of Lines would link to nothing in Customers.']);
});

test('long chains of rules and fixes hold, also through a re-import', async () => {
  const rows = Array.from({ length: 300 }, (_, id) => `${id},v0`).join('\n');
  const kb = await fixture.kb({ 'T.csv': `Id,V\n${rows}\n` });
  const on = { type: 'T', property: 'V' };
  const maps = Array.from({ length: 100 }, (_, step) => ({
    kind: 'map_values',
    ...on,
    mapping: [{ from: `v${step}`, to: `v${step + 1}` }],
  }));
  const fixes = Array.from({ length: 200 }, (_, Id) => ({
    kind: 'fix_object',
    ...on,
    object: { Id },
    value: 'fixed',
  }));
  await kb.correct(...maps);
  await kb.correct(...fixes);
  await kb.run('source.import', {
    path: fixture.file('T.csv', `Id,V\n${rows}\n300,v50\n`),
    into: 'T',
  });
  expect((await kb.query('T', { groupBy: ['V'] })).rows).toEqual([
    { V: 'fixed', count: 200 },
    { V: 'v100', count: 101 },
  ]);
  await expect(kb.correct(maps[0])).rejects.toMatchObject({ code: 'too_large' });
});

test('a correction that does not fit is refused with its cause, and changes nothing', async () => {
  const kb = await fixture.shop();
  await kb.correct({
    kind: 'derive_property',
    type: 'Lines',
    name: 'Total',
    formula: 'Price * Units',
  });
  const { digest } = await kb.run('kb.describe');
  const cases = [
    [rename('Customers', 'Name', 'country'), /same name/],
    [rename('Customers', 'name', 'X'), /Did you mean "Name"/],
    [{ kind: 'rename_type', type: 'Lines', to: 'Orders' }, /same name/],
    [{ kind: 'set_key', type: 'Lines', properties: ['Item'] }, /repeated in 2/],
    [{ kind: 'set_key', type: 'Customers', properties: ['Country'] }, /empty or repeated in 1/],
    [
      { kind: 'fix_object', type: 'Customers', object: { Id: 1 }, property: 'Id', value: 2 },
      /repeated in 2/,
    ],
    [
      { kind: 'fix_object', type: 'Lines', object: { Item: 'nails' }, property: 'Units', value: 2 },
      /More than one/,
    ],
    [
      { kind: 'fix_object', type: 'Lines', object: { Item: 'saw' }, property: 'Units', value: 2.5 },
      /whole number/,
    ],
    [
      { kind: 'fix_matching', type: 'Lines', where: [is('Total', 4)], property: 'Price', value: 1 },
      /depend on itself/,
    ],
    [{ kind: 'retype_property', type: 'Lines', property: 'Price', to: 'text' }, /derived property/],
    [
      { kind: 'retype_property', type: 'Orders', property: 'Customer', to: 'text' },
      /ends of a link/,
    ],
    [link('Orders', 'Code', 'Customers', 'Id'), /text and integer/],
    [{ kind: 'trim_values', type: 'Lines', property: 'Price' }, /needs text/],
    [{ kind: 'remove_property', ...onName }, /hide_property/],
  ];
  for (const [change, cause] of cases) await expect(kb.correct(change)).rejects.toThrow(cause);
  expect((await kb.run('kb.describe')).digest).toBe(digest);
});
