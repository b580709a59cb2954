import { expect, test } from 'vitest';
import { on, rename, useWorkspace } from '../shop.ts';

const fixture = useWorkspace();
const freight = [{ fn: 'sum', property: 'Freight' }];
const TILES = [
  { title: 'Total', kind: 'number', query: { type: 'Orders', aggregate: freight } },
  {
    title: 'By year',
    kind: 'line',
    query: { type: 'Orders', groupBy: [{ property: 'Placed', by: 'year' }] },
  },
  {
    title: 'By country',
    kind: 'bar',
    query: { type: 'Orders', groupBy: ['Customers.Country'], aggregate: freight },
  },
  { title: 'Lines', kind: 'table', query: { type: 'Lines', limit: 1 } },
];
const rowsOf = async (kb, tile, more = {}) =>
  (await kb.run('dashboard.tile', { name: 'Sales', tile, ...more })).rows;

test('an agent drafts at tier 2, and publishing parks', async () => {
  const agent = await fixture.agent(await fixture.shop());
  const draft = await agent.card('dashboard.save', { name: 'Sales', tiles: TILES });
  expect(draft).toMatchObject({ status: 'executed', tier: 2 });
  expect(await rowsOf(agent, 'Total')).toEqual([{ sum_Freight: 35.75 }]);
  expect(await rowsOf(agent, 'By year')).toEqual([
    { Placed_year: 2024, count: 3 },
    { Placed_year: 2025, count: 1 },
  ]);
  const card = await agent.card('dashboard.publish', { name: 'Sales' });
  expect(card).toMatchObject({
    status: 'awaiting_approval',
    tier: 3,
    commitClass: 'dashboard_publish',
  });
  expect(card.manifest.preview.diff).toContainEqual({
    subject: 'Tile "By country" of Sales',
    before: null,
    after: 'Bar chart of Orders: sum of Freight, by Customers.Country',
  });
  await fixture.approve(card);
  expect((await agent.run('dashboard.list')).dashboards).toMatchObject([
    { published: true, tiles: TILES },
  ]);
});

test('a tile runs on a branch, and leaves out what is hidden there', async () => {
  const kb = await fixture.shop();
  await kb.run('dashboard.save', { name: 'Sales', tiles: TILES, published: true });
  await kb.run('branch.create', { name: 'try' });
  await kb.draft(
    'try',
    {
      kind: 'fix_object',
      type: 'Orders',
      object: { OrderId: 13 },
      property: 'Freight',
      value: 100,
    },
    rename('Orders', 'Freight', 'Carriage'),
    { kind: 'hide_property', type: 'Orders', property: 'Carriage' },
    { kind: 'hide_property', type: 'Lines', property: 'Price' },
  );
  expect(await rowsOf(kb, 'Total', { branch: 'try' })).toEqual([{ sum_Carriage: 135.75 }]);
  expect(await rowsOf(kb, 'Lines', { branch: 'try' })).toEqual([
    { Order: 10, Item: 'nails', Units: 4 },
  ]);
  expect(await rowsOf(kb, 'Total')).toEqual([{ sum_Freight: 35.75 }]);
});

test('a person sees only the tiles whose sources they may read, and cannot change the rest', async () => {
  const kb = await fixture.shop();
  await kb.run('dashboard.save', { name: 'Sales', tiles: TILES });
  const relabel = await kb.card('source.relabel', { source: 'Customers.csv', readers: ['sales'] });
  expect(relabel.manifest.preview.touches.dashboards).toEqual(['Sales']);
  await fixture.approve(relabel);
  const [{ tiles, withheld }] = (await kb.run('dashboard.list')).dashboards;
  expect([tiles.map(({ title }) => title), withheld]).toEqual([['Total', 'By year', 'Lines'], 1]);
  await expect(rowsOf(kb, 'By country')).rejects.toMatchObject({ code: 'not_found' });
  await expect(kb.run('dashboard.save', { name: 'Sales', tiles })).rejects.toMatchObject({
    code: 'denied',
  });
  const seller = on(await fixture.workspace.addUser('seller', ['auditor'], ['sales']), kb.kb);
  expect(await rowsOf(seller, 'By country')).toHaveLength(3);
});

test('a query that does not suit its tile is refused, with what the tile needs', async () => {
  const kb = await fixture.shop();
  const save = (...tiles) => kb.run('dashboard.save', { name: 'Sales', tiles });
  await expect(save({ ...TILES[3], kind: 'number' })).rejects.toThrow(
    'one aggregate and no groups',
  );
  await expect(save({ ...TILES[1], kind: 'number' })).rejects.toThrow(
    'one aggregate and no groups',
  );
  await expect(save({ ...TILES[3], kind: 'bar' })).rejects.toThrow('labels and then numbers');
  await expect(save({ ...TILES[0], kind: 'line' })).rejects.toThrow('labels and then numbers');
  await expect(save(TILES[0], TILES[0])).rejects.toThrow('a title of its own');
});
