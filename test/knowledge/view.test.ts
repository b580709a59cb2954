import { beforeAll, describe, expect, test } from 'vitest';
import { MASKED_PREFIX } from '../../gateway/contract/labels.ts';
import { link, on, rename, SHOP, useWorkspace } from './shop.ts';

const fixture = useWorkspace();
const SECRETS = /alder\.example|quaker|Religion/;

describe('an agent', () => {
  let shop, agent;
  beforeAll(async () => {
    shop = await fixture.shop();
    agent = await fixture.agent(shop);
    await agent.run('branch.create', { name: 'b' });
  });

  test('gets a reference for a masked value, which a person can resolve', async () => {
    const [, , row] = (await agent.query('Orders', { select: ['Customers.Email'] })).rows;
    const reference = row['Customers.Email'];
    expect(reference.startsWith(MASKED_PREFIX)).toBe(true);
    expect(await shop.run('value.reveal', { reference })).toEqual({ value: 'bo@birch.example' });
    expect(Object.keys((await agent.query('Customers')).rows[0])).toEqual([
      'Id',
      'Name',
      'Country',
      'Email',
    ]);
  });

  test.each([
    ['Email', 'denied'],
    ['Religion', 'not_found'],
  ])('cannot work with %s in any way', async (property, code) => {
    const on = { type: 'Customers', property };
    const where = [{ property, op: 'starts_with', value: 'a' }];
    const attempts = [
      ...[
        { where },
        { where: [{ property: 'Name', op: 'eq', other: property }] },
        { sort: [{ by: property }] },
        { select: [{ property, as: 'x' }], sort: [{ by: 'x' }] },
        { select: [`length(${property})`] },
        { groupBy: [property] },
        { select: [property], aggregate: [{ fn: 'count' }] },
        { aggregate: [{ fn: 'count_distinct', property }] },
      ].map((query) => () => agent.query('Customers', query)),
      () => agent.query('Orders', { where: [{ link: 'Customers', has: 'some', where }] }),
      () => agent.run('ontology.profile', on),
      ...[
        { kind: 'set_key', type: 'Customers', properties: [property] },
        link('Customers', property, 'Lines', 'Item'),
        { kind: 'derive_property', type: 'Customers', name: 'Copy', formula: property },
        { kind: 'map_values', ...on, mapping: [{ from: 'a', to: 'b' }] },
        { kind: 'fix_matching', type: 'Customers', property: 'Name', where, value: 'x' },
        {
          kind: 'fix_object',
          type: 'Customers',
          property: 'Name',
          object: { [property]: 'a' },
          value: 'x',
        },
        { kind: 'remove_duplicates', type: 'Customers', by: [property] },
      ].map((change) => () => agent.draft('b', change)),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code });
    expect(
      (await agent.run('ontology.resolve', { text: property === 'Email' ? 'ann@' : 'quaker' }))
        .matches,
    ).toEqual([]);
  });

  test('learns nothing of them from what a person made of them', async () => {
    const kb = await fixture.shop();
    const changes = [
      { kind: 'derive_property', type: 'Customers', name: 'Copy', formula: 'upper(Email)' },
      {
        kind: 'fix_matching',
        type: 'Customers',
        property: 'Country',
        where: [{ property: 'Religion', op: 'eq', value: 'quaker' }],
        value: 'Q',
      },
    ];
    const card = await kb.card('ontology.correct', { changes }, { reason: 'for the quaker' });
    expect(card.manifest.preview.diff).toContainEqual({
      subject: 'What agents see of property Customers.Country',
      before: 'visible',
      after: 'hidden',
    });
    await fixture.approve(card);
    await kb.run('branch.create', { name: 'b' });
    await kb.draft('b', rename('Customers', 'Religion', 'Religion now'), {
      kind: 'replace_text',
      type: 'Customers',
      property: 'Email',
      find: 'ann',
      replacement: 'x',
    });
    const reader = await fixture.agent(kb);
    expect(await reader.names('Customers')).toEqual(['Id', 'Name', 'Email']);
    const seen = [
      await reader.query('Customers'),
      await reader.run('ontology.history'),
      await reader.run('branch.diff', { branch: 'b' }),
      await reader.run('source.list'),
    ];
    expect(JSON.stringify(seen)).not.toMatch(SECRETS);
    expect((await reader.card('branch.promote', { branch: 'b' })).error.code).toBe('denied');
    await expect(reader.run('branch.discard', { branch: 'b' })).rejects.toMatchObject({
      code: 'denied',
    });
  });
});

test('an agent cannot take apart or search out what is redacted from text', async () => {
  const notes = Array.from({ length: 20 }, (_, id) => `${id},note ${id}`).join('\n');
  const kb = await fixture.kb();
  const path = fixture.file('T.csv', `Id,Remark\n${notes}\n99,write to zed@example.org today\n`);
  await kb.run('source.import', { path });
  const agent = await fixture.agent(kb);
  await agent.run('branch.create', { name: 'b' });
  const total = async (caller, op, value) =>
    (await caller.query('T', { where: [{ property: 'Remark', op, value }] })).total;
  expect([
    await total(kb, 'contains', 'zed@'),
    await total(agent, 'contains', 'zed@'),
    await total(agent, 'contains', 'today'),
  ]).toEqual([1, 0, 1]);
  expect([await total(kb, 'gt', 'write to y'), await total(agent, 'gt', 'write to y')]).toEqual([
    1, 0,
  ]);
  expect(await agent.column('T', "part(Remark, '@', 1)", { offset: 20 })).toEqual([
    'write to [redacted] today',
  ]);
  expect((await agent.run('ontology.resolve', { text: 'zed@' })).matches).toEqual([]);
  const replace = {
    kind: 'replace_text',
    type: 'T',
    property: 'Remark',
    find: '@',
    replacement: ' at ',
  };
  await expect(agent.draft('b', replace)).rejects.toMatchObject({ code: 'denied' });
});

test("an agent's import warns of looser labels, and cannot turn data into headers", async () => {
  const path = fixture.folder(SHOP);
  await fixture.workspace.run('policy.set', { intakeFolders: [path] });
  const agent = await fixture.agent(await fixture.kb());
  const card = await agent.card('source.import', {
    path,
    columns: [{ column: 'Religion', visibility: 'visible', special: false }],
  });
  expect(card.manifest.warnings).toContain(
    'Looser label: Customers.Religion would be visible to agents, not hidden.',
  );
  expect(JSON.stringify(card)).not.toMatch(/quaker|alder/i);
  await expect(agent.run('source.import', { path, headerRow: 2 })).rejects.toMatchObject({
    code: 'denied',
  });
});

test('a table with the columns of a labelled one starts with its labels', async () => {
  const kb = await fixture.shop();
  await kb.run('source.relabel', {
    source: 'Lines.csv',
    columns: [{ column: 'Price', visibility: 'hidden' }],
  });
  await kb.run('source.import', { path: fixture.file('March.csv', SHOP['Lines.csv']) });
  expect(await (await fixture.agent(kb)).names('March')).toEqual(['Order', 'Item', 'Units']);
});

test('a source that a person may not read does not exist for them', async () => {
  const kb = await fixture.kb();
  await fixture.workspace.run('user.update', { name: 'admin', groups: ['sales'] });
  await kb.run('source.import', {
    path: fixture.folder(SHOP),
    files: [{ file: 'Customers.csv', readers: ['sales'] }],
  });
  await kb.correct(link('Orders', 'Customer', 'Customers', 'Id'));
  await kb.run('source.import', {
    path: fixture.file('week 2.csv', SHOP['Customers.csv']),
    into: 'Customers',
  });
  const outsider = on(await fixture.workspace.addUser('olive', ['operator']), kb.kb);

  const seen = [];
  for (const operation of ['ontology.get', 'kb.describe', 'ontology.history'])
    seen.push(await outsider.run(operation));
  seen.push(
    await outsider.run('source.list', { all: true }),
    await outsider.run('ontology.resolve', { text: 'Birch' }),
  );
  expect(JSON.stringify(seen)).not.toMatch(/Customers|week 2|Birch/);
  await expect(outsider.query('Customers')).rejects.toThrow(
    'There is no type "Customers". Choose from: Lines, Orders.',
  );
  await expect(outsider.column('Orders', 'Customers.Name')).rejects.toMatchObject({
    code: 'not_found',
  });
  await expect(outsider.run('source.withdraw', { source: 'week 2.csv' })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('labels change by a card, and a re-import inherits them', async () => {
  const kb = await fixture.shop();
  const columns = [
    { column: 'Name', visibility: 'masked' },
    { column: 'Email', visibility: 'visible' },
  ];
  const card = await kb.card('source.relabel', { source: 'Customers.csv', columns });
  expect(card.manifest.warnings).toEqual([
    'Looser label: Customers.Email would be visible to agents, not masked.',
  ]);
  await fixture.approve(card);
  await kb.run('source.import', {
    path: fixture.file('new.csv', 'Id,Name,Email\n9,Elm,e@elm.example\n'),
    into: 'Customers',
    mode: 'append',
  });
  const labels = await kb.run('source.labels', { source: 'new.csv' });
  expect(labels.columns.map(({ visibility }) => visibility)).toEqual([
    'visible',
    'masked',
    'visible',
  ]);
  const [row] = (await (await fixture.agent(kb)).query('Customers', { offset: 4 })).rows;
  expect(row.Email).toBe('e@elm.example');
  expect(await kb.run('value.reveal', { reference: row.Name })).toEqual({ value: 'Elm' });
});
