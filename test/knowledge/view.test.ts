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
