import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { catalog } from '../../../gateway/contract/catalog.ts';
import { alerted, alertsOf, enable, LOW, setStock, STOCK } from '../monitors/stock.ts';
import { link, rename, useWorkspace } from '../shop.ts';

const fixture = useWorkspace();
const table = (query, title = 'T') => ({ title, kind: 'table', query });
const touched = async (kb, ...changes) => {
  const { preview, warnings } = (await kb.card('ontology.correct', { changes })).manifest;
  return { names: [...preview.touches.monitors, ...preview.touches.dashboards], warnings };
};

test('no tier-2 call changes an enabled monitor or a published dashboard', async () => {
  const kb = await fixture.kb(STOCK);
  await enable(kb, 'Live', LOW);
  await kb.run('dashboard.save', { name: 'Live', tiles: [table(LOW)], published: true });
  const observe = async () => [
    { ...(await kb.run('monitor.list', { name: 'Live' })).monitors[0], checkedAt: undefined },
    await kb.run('dashboard.list', { name: 'Live' }),
    await kb.run('monitor.check', { name: 'Live' }),
    await kb.run('dashboard.tile', { name: 'Live', tile: 'T' }),
    await alertsOf(kb),
  ];
  const before = await observe();

  const everything = { type: 'Parts' };
  const attempts = ['Live', 'live', 'Ｌive'].flatMap((name) =>
    [undefined, false].flatMap((flag) => [
      ['monitor.save', { name, query: everything, enabled: flag }],
      ['monitor.delete', { name, enabled: flag }],
      ['dashboard.save', { name, tiles: [table(everything)], published: flag }],
      ['dashboard.delete', { name, published: flag }],
    ]),
  );
  for (const [operation, given] of attempts) {
    const input = JSON.parse(JSON.stringify(given));
    await kb.run('workflow.save', { name: 'Live', steps: [{ operation, input }] });
    for (const action of [
      await kb.card(operation, input),
      await kb.card('workflow.run', { name: 'Live' }),
    ]) {
      expect(action).toMatchObject({ tier: 2, status: 'failed' });
    }
  }
  const harmless = [
    [
      'workflow.save',
      { name: 'Live', steps: [{ operation: 'monitor.disable', input: { name: 'Live' } }] },
    ],
    ['workflow.delete', { name: 'Live' }],
    ['branch.create', { name: 'Live' }],
    [
      'ontology.correct',
      { branch: 'Live', changes: [setStock(2, 1), rename('Parts', 'Stock', 'Held')] },
    ],
    ['branch.discard', { branch: 'Live' }],
  ];
  for (const [operation, input] of harmless) {
    expect(await kb.card(operation, input)).toMatchObject({ tier: 2, status: 'executed' });
    expect(await observe()).toEqual(before);
  }
  const drafts = [...catalog].filter(
    ([, { kind, tier, system }]) => kind === 'write' && tier === 2 && system === 'knowledge',
  );
  expect(new Set([...attempts, ...harmless].map(([name]) => name))).toEqual(
    new Set(drafts.map(([name]) => name)),
  );

  const live = [
    ['monitor.save', { query: everything, enabled: true }, 'monitor_activate'],
    ['monitor.disable', {}, 'monitor_deactivate'],
    ['monitor.delete', { enabled: true }, 'monitor_deactivate'],
    ['dashboard.save', { tiles: [table(everything)], published: true }, 'dashboard_publish'],
    ['dashboard.unpublish', {}, 'dashboard_unpublish'],
    ['dashboard.delete', { published: true }, 'dashboard_unpublish'],
  ];
  for (const [operation, input, commitClass] of live) {
    const card = await kb.card(operation, { name: 'Live', ...input });
    expect(card).toMatchObject({ tier: 3, status: 'awaiting_approval', commitClass });
  }
  expect(await observe()).toEqual(before);
});

describe('changes to the ontology', () => {
  const QUERIES = [
    {
      type: 'Lines',
      groupBy: ['Orders.Customers.Name', { property: 'Orders.Placed', by: 'year' }],
      aggregate: [
        { fn: 'sum', property: 'Price * Units' },
        { fn: 'max', property: 'Price' },
        { fn: 'count', property: 'Orders' },
      ],
      having: [{ property: 'max_Price * 2', op: 'gt', other: 'count_Orders' }],
      sort: [{ by: 'Price * Units' }, { by: 'Orders.Placed_year' }],
    },
    {
      type: 'Orders',
      select: ['Code', { property: "concat(Code, ' Code ', year(Placed))", as: 'Placed' }],
      where: [
        {
          any: [
            {
              link: 'Lines',
              has: 'some',
              where: [{ property: 'Price', op: 'gt', other: 'Units' }],
            },
          ],
        },
      ],
      sort: [{ by: 'Placed', direction: 'desc' }, { by: 'Freight' }],
    },
  ];

  test('renames break nothing, even a swap, and the definition is shown with the new names', async () => {
    const kb = await fixture.shop();
    const tiles = QUERIES.map((query, at) => table(query, `T${at}`));
    await kb.run('dashboard.save', { name: 'D', tiles });
    const values = () =>
      Promise.all(
        tiles.map(async ({ title }) =>
          (await kb.run('dashboard.tile', { name: 'D', tile: title })).rows.map(Object.values),
        ),
      );
    const before = await values();
    expect(before.map((rows) => rows.length)).toEqual([2, 2]);
    const renames = [
      rename('Lines', 'Price', 'x'),
      rename('Lines', 'Units', 'Price'),
      rename('Lines', 'x', 'Units'),
      rename('Orders', 'Placed', 'Day [placed]'),
      rename('Orders', 'Code', "It's $& a.b"),
      rename('Orders', 'Freight', 'year'),
      { kind: 'rename_type', type: 'Orders', to: 'Sales orders' },
      { kind: 'rename_type', type: 'Lines', to: 'Orders' },
    ];
    expect(await touched(kb, ...renames)).toEqual({ names: ['D'], warnings: [] });
    await kb.correct(...renames);
    expect(await values()).toEqual(before);
    const [shown] = (await kb.run('dashboard.list')).dashboards;
    expect(shown.tiles[0].query.aggregate[0].property).toBe('Units * Price');
    await kb.run('dashboard.save', { name: 'D', tiles: shown.tiles });
    expect(await values()).toEqual(before);
  });

  test('a card names what depends on its change, and nothing else', async () => {
    const kb = await fixture.shop();
    await kb.correct({
      kind: 'derive_property',
      type: 'Lines',
      name: 'Value',
      formula: 'Price * Units',
    });
    await enable(kb, 'M', {
      type: 'Lines',
      where: [{ property: 'Value', op: 'gt', value: 20 }],
      select: ['Orders.Code'],
    });
    await kb.run('dashboard.save', { name: 'D', tiles: [table({ type: 'Customers' })] });
    const fix = (property, value) => ({
      kind: 'fix_object',
      type: 'Lines',
      object: { Item: 'saw' },
      property,
      value,
    });
    expect((await touched(kb, fix('Units', 2))).names).toEqual(['M']);
    expect((await touched(kb, fix('Order', 10))).names).toEqual(['M']);
    expect((await touched(kb, fix('Item', 'axe'))).names).toEqual([]);
    expect((await touched(kb, rename('Customers', 'Country', 'Land'))).names).toEqual(['D']);
  });

  test('a change that breaks one says so; the monitor alerts once, and goes on after an undo', async () => {
    const kb = await fixture.shop();
    const unlink = { ...link('Orders', 'Customer', 'Customers', 'Id'), kind: 'remove_link' };
    const early = await kb.card('ontology.correct', { changes: [unlink] });
    await enable(kb, 'M', {
      type: 'Orders',
      where: [{ property: 'Customers.Country', op: 'eq', value: 'UK' }],
    });
    await kb.run('dashboard.save', {
      name: 'D',
      tiles: [table({ type: 'Orders', aggregate: [{ fn: 'sum', property: 'Freight' }] })],
    });
    expect((await fixture.approve(early)).error.code).toBe('stale');
    const retype = await touched(kb, {
      kind: 'retype_property',
      type: 'Orders',
      property: 'Freight',
      to: 'text',
    });
    expect(retype.warnings).toEqual([
      expect.stringContaining('This breaks the dashboard "D". sum needs a number'),
    ]);

    const card = await kb.card('ontology.correct', { changes: [unlink] });
    expect(card.manifest.warnings).toEqual([
      'This breaks the enabled monitor "M". It uses "Customers", which is gone.',
    ]);
    const broke = await fixture.approve(card);
    await kb.correct({
      kind: 'fix_object',
      type: 'Customers',
      object: { Id: 2 },
      property: 'Country',
      value: 'UK',
    });
    expect((await kb.run('monitor.list')).monitors[0].problem).toContain('is gone');
    await expect(kb.run('monitor.check', { name: 'M' })).rejects.toThrow('cannot run');
    await fixture.undo(broke);
    expect(await alertsOf(kb)).toMatchObject([
      { cause: 'problem' },
      { cause: 'match', values: { OrderId: 12 } },
    ]);
  });
});

describe('a purge', () => {
  /** The child processes hold the files open, and this process does not. */
  function holds(text) {
    const directory = path.join(fixture.workspace.home, 'knowledge');
    const files = readdirSync(directory, { withFileTypes: true }).filter((entry) => entry.isFile());
    return files.some(({ name }) => readFileSync(path.join(directory, name)).includes(text));
  }

  test('erases the alerts, keys and definitions that stood on the source, and keeps other tiles', async () => {
    const kb = await fixture.kb({
      ...STOCK,
      'Moles.csv': 'Alias,Active\nkestrel-9,0\nosprey-4,1\n',
    });
    const where = [
      { property: 'Alias', op: 'ne', value: 'osprey-4' },
      { property: 'Active', op: 'eq', value: 1 },
    ];
    const query = { type: 'Moles', where };
    const change = {
      kind: 'fix_object',
      type: 'Moles',
      object: { Alias: 'kestrel-9' },
      property: 'Active',
      value: 1,
    };
    await kb.run('monitor.save', { name: 'M', query });
    await kb.run('monitor.enable', { name: 'M' });
    await kb.run('dashboard.save', { name: 'D', tiles: [table(query), table(LOW, 'Low')] });
    await kb.run('dashboard.publish', { name: 'D' });
    await kb.run('workflow.save', {
      name: 'W',
      steps: [{ operation: 'ontology.correct', input: { changes: [change] } }],
    });
    await kb.run('workflow.run', { name: 'W' });
    expect(await alerted(kb, 'Alias')).toEqual(['kestrel-9']);
    expect([holds('kestrel-9'), holds('osprey-4')]).toEqual([true, true]);

    const card = await kb.card('source.purge', { source: 'Moles.csv' });
    expect(card.manifest.preview.touches).toMatchObject({ monitors: ['M'], dashboards: ['D'] });
    expect(card.manifest.warnings).toContain('The monitor "M" is erased with it.');
    await fixture.approve(card);
    expect([holds('kestrel-9'), holds('osprey-4')]).toEqual([false, false]);
    expect(await alertsOf(kb)).toEqual([]);
    expect((await kb.run('dashboard.list')).dashboards).toMatchObject([
      { tiles: [{ title: 'Low' }] },
    ]);
  });

  test('of one file among several leaves the monitor running, with no repeat', async () => {
    const kb = await fixture.kb({ 'Faults.csv': 'Tag,Level\nfirst,9\nsecond,1\n' });
    await enable(kb, 'M', { type: 'Faults', where: [{ property: 'Level', op: 'gt', value: 5 }] });
    const append = (name, row) =>
      kb.run('source.import', {
        path: fixture.file(name, `Tag,Level\n${row}\n`),
        into: 'Faults',
        mode: 'append',
      });
    await append('wrong.csv', 'heron-7,8');
    expect(await alerted(kb, 'Tag')).toEqual(['heron-7']);
    await kb.run('source.purge', { source: 'wrong.csv' });
    expect(holds('heron-7')).toBe(false);
    await append('next.csv', 'third,7');
    expect(await alerted(kb, 'Tag')).toEqual(['third']);
  });
});
