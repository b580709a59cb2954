import { describe, expect, test } from 'vitest';
import { on, rename, useWorkspace } from '../shop.ts';
import { alerted, alertsOf, enable, LOW, setStock, STOCK, TOTAL } from './stock.ts';

const fixture = useWorkspace();
const stock = () => fixture.kb(STOCK);
const below = (value) => ({ threshold: { op: 'lt', value } });

describe('alerts', () => {
  test('each object alerts once when it newly matches, and again after it has stopped', async () => {
    const kb = await stock();
    await enable(kb, 'Low', LOW);
    expect(await alerted(kb)).toEqual([]);
    await kb.correct(setStock(2, 4));
    await kb.correct(setStock(2, 3), setStock(1, 1));
    expect(await alerted(kb)).toEqual(['glue']);
    await kb.correct(setStock(2, 50));
    await kb.correct(setStock(2, 2), setStock(3, 0));
    expect(await alerted(kb)).toEqual(['glue', 'glue', 'saws']);
  });

  test('a threshold alerts once for each crossing, even one that the next write takes back', async () => {
    const kb = await stock();
    await enable(kb, 'Total', TOTAL, below(30));
    for (const value of [5, 4, 40, 1, 60]) await kb.correct(setStock(2, value));
    expect(await alertsOf(kb)).toMatchObject([
      { cause: 'crossing', message: 'The sum of Stock is below 30.', values: { sum_Stock: 23 } },
      { cause: 'crossing', values: { sum_Stock: 19 } },
    ]);
  });

  test('a threshold on groups alerts for each group, and one with no aggregate is on the count', async () => {
    const kb = await fixture.shop();
    const query = {
      type: 'Orders',
      groupBy: ['Customers.Country'],
      aggregate: [{ fn: 'sum', property: 'Freight' }],
    };
    await enable(kb, 'Heavy', query, { threshold: { op: 'gt', value: 30 } });
    await enable(
      kb,
      'Many',
      { type: 'Orders', select: ['Code'] },
      { threshold: { op: 'gte', value: 4 } },
    );
    await kb.correct({
      kind: 'fix_object',
      type: 'Orders',
      object: { OrderId: 12 },
      property: 'Freight',
      value: 31,
    });
    const heavy = await alertsOf(kb, { monitor: 'Heavy' });
    expect(heavy.map(({ values }) => Object.values(values))).toEqual([
      ['UK', 30.75],
      ['Germany', 31],
    ]);
    expect(await alertsOf(kb, { monitor: 'Many' })).toMatchObject([{ values: { count: 4 } }]);
  });

  test('an object alerts once and with its key, though its one column follows a link to many', async () => {
    const kb = await fixture.shop();
    const where = [{ property: 'Country', op: 'eq', value: 'Wales' }];
    await enable(kb, 'Welsh', { type: 'Customers', where, select: ['Orders.Freight'] });
    await kb.correct({
      kind: 'fix_object',
      type: 'Customers',
      object: { Id: 1 },
      property: 'Country',
      value: 'Wales',
    });
    expect(await alerted(kb, 'Id')).toEqual([1]);
  });

  test('objects that cannot be told apart are counted, and a key that comes later raises nothing', async () => {
    const kb = await fixture.kb({ 'Log.csv': 'Level,Line\nerror,1\ninfo,2\ninfo,3\n' });
    await enable(kb, 'Errors', {
      type: 'Log',
      where: [{ property: 'Level', op: 'eq', value: 'error' }],
    });
    const path = fixture.file('more.csv', 'Level,Line\nerror,1\ninfo,4\n');
    const added = await fixture.approve(
      await kb.card('source.import', { path, into: 'Log', mode: 'append' }),
    );
    expect(await alerted(kb, 'Line')).toEqual([1]);
    await fixture.undo(added);
    await kb.correct({ kind: 'set_key', type: 'Log', properties: ['Line'] });
    await kb.correct({
      kind: 'fix_object',
      type: 'Log',
      object: { Line: 3 },
      property: 'Level',
      value: 'error',
    });
    expect(await alerted(kb, 'Line')).toEqual([1, 3]);
  });

  test("it carries over next week's file, and alerts only on what is new there", async () => {
    const kb = await stock();
    await enable(kb, 'Low', LOW);
    const head = 'PartId,Part,Stock,Reorder,Email,Religion';
    const path = fixture.file(
      'week 2.csv',
      `${head}\n4,tape,0,2,,\n1,nails,2,10,,\n2,glue,30,10,,\n`,
    );
    const card = await kb.card('source.import', { path, into: 'Parts', mode: 'replace' });
    expect(card.manifest.preview.touches.monitors).toEqual(['Low']);
    await fixture.approve(card);
    expect(await alerted(kb)).toEqual(['tape']);
  });

  test('a draft, a disabled monitor and a branch raise nothing', async () => {
    const kb = await stock();
    await kb.run('monitor.save', { name: 'Draft', query: LOW });
    await enable(kb, 'Off', LOW);
    await kb.run('monitor.disable', { name: 'Off' });
    await kb.correct(setStock(2, 1));
    await enable(kb, 'On', LOW);
    await kb.run('branch.create', { name: 'try' });
    await kb.draft('try', setStock(3, 1));
    expect(await alertsOf(kb)).toEqual([]);
    await kb.run('branch.promote', { branch: 'try' });
    expect(await alertsOf(kb)).toMatchObject([{ monitor: 'On', values: { Part: 'saws' } }]);
  });

  test('editing what it does not watch keeps its state', async () => {
    const kb = await stock();
    await enable(kb, 'Total', TOTAL, below(100));
    expect(await alertsOf(kb)).toHaveLength(1);
    await enable(kb, 'Total', TOTAL, {
      ...below(100),
      description: 'For the buyer',
      everyMinutes: 5,
    });
    expect(await alertsOf(kb)).toHaveLength(1);
    await enable(kb, 'Total', TOTAL, below(90));
    expect(await alertsOf(kb)).toHaveLength(2);
  });

  test('acknowledgement is in person, and records who', async () => {
    const kb = await stock();
    await enable(kb, 'Low', LOW);
    await kb.correct(setStock(2, 1), setStock(3, 1));
    const [first, second] = await alertsOf(kb);
    const agent = await fixture.agent(kb);
    await expect(agent.run('monitor.acknowledge', { through: second.id })).rejects.toMatchObject({
      code: 'denied',
    });
    expect(await kb.run('monitor.acknowledge', { alerts: [first.id] })).toEqual({
      acknowledged: 1,
    });
    expect(await alertsOf(kb, { open: true })).toEqual([second]);
    expect(await kb.run('monitor.acknowledge', { through: second.id })).toEqual({
      acknowledged: 1,
    });
    expect(await alertsOf(kb)).toMatchObject([
      { acknowledgedBy: 'admin' },
      { acknowledgedBy: 'admin' },
    ]);
  });
});

describe('cards', () => {
  test('the card says whether it would fire now', async () => {
    const kb = await stock();
    const said = async (query, more) =>
      (await kb.card('monitor.save', { name: 'M', query, enabled: true, ...more })).manifest;
    const firing = await said(TOTAL, below(100));
    expect(firing.description).toBe('Enable the monitor "M". It would fire now, with 1 alert.');
    expect(firing.preview.diff.at(-1).samples).toMatchObject([{ after: 38 }]);
    expect((await said(TOTAL, below(10))).description).toContain('It would not fire now.');
    const matching = await said(LOW);
    expect(matching.description).toContain('would not fire now: 1 object already matches');
    expect(matching.warnings).toEqual([expect.stringContaining('told apart by PartId')]);
    expect(matching.preview.touches.monitors).toEqual(['M']);
  });

  test('a card is stale once its draft is edited or another object matches, and not before', async () => {
    const kb = await stock();
    await kb.run('monitor.save', { name: 'Low', query: LOW });
    const edited = await kb.card('monitor.enable', { name: 'Low' });
    await kb.run('monitor.save', { name: 'Low', query: LOW, everyMinutes: 5 });
    expect((await fixture.approve(edited)).error.code).toBe('stale');
    const overtaken = await kb.card('monitor.enable', { name: 'Low' });
    await kb.correct(setStock(2, 1));
    expect((await fixture.approve(overtaken)).error.code).toBe('stale');
    const good = await kb.card('monitor.enable', { name: 'Low' });
    await kb.correct(setStock(3, 14));
    await kb.run('monitor.save', { name: 'Other', query: LOW });
    expect((await fixture.approve(good)).status).toBe('executed');
  });

  test('undo goes back a revision at a time', async () => {
    const kb = await stock();
    const saved = await kb.card('monitor.save', { name: 'Low', query: LOW });
    const enabled = await fixture.approve(await kb.card('monitor.enable', { name: 'Low' }));
    await expect(fixture.undo(saved)).rejects.toThrow('Undo the later changes first');
    await fixture.undo(enabled);
    await kb.correct(setStock(2, 1));
    expect(await alertsOf(kb)).toEqual([]);
    await fixture.undo(saved);
    expect((await kb.run('monitor.list')).monitors).toEqual([]);
  });

  test.each([
    [{ query: { type: 'Part' } }, 'There is no type "Part"'],
    [
      { query: { type: 'Parts', aggregate: [{ fn: 'max', property: 'Part' }] }, ...below(1) },
      'needs one number',
    ],
    [
      { query: { ...TOTAL, aggregate: [...TOTAL.aggregate, { fn: 'count' }] }, ...below(1) },
      'needs one number',
    ],
    [{ query: LOW, name: 'LOW' }, 'a name too like'],
  ])('bad input is refused with its cause: %#', async (input, cause) => {
    const kb = await stock();
    await kb.run('monitor.save', { name: 'Low', query: LOW });
    await expect(kb.run('monitor.save', { name: 'M', ...input })).rejects.toThrow(cause);
  });
});

test('a monitor runs on a branch, under the names that it has there', async () => {
  const kb = await stock();
  await enable(kb, 'Low', { ...LOW, select: ['Part'] });
  await kb.run('monitor.save', { name: 'Total', query: TOTAL, ...below(30) });
  await kb.run('branch.create', { name: 'try' });
  await kb.draft('try', setStock(2, 1), rename('Parts', 'Part', 'Item'));
  expect(await kb.run('monitor.check', { name: 'Low' })).toMatchObject({
    matching: 1,
    wouldRaise: 0,
  });
  expect(await kb.run('monitor.check', { name: 'Low', branch: 'try' })).toMatchObject({
    rows: [{ Item: 'nails' }, { Item: 'glue' }],
    wouldRaise: 1,
  });
  const total = await kb.run('monitor.check', { name: 'Total', branch: 'try' });
  expect(total).toMatchObject({ rows: [{ sum_Stock: 19 }], wouldRaise: 1 });
  expect(await alertsOf(kb)).toEqual([]);
});

describe('who sees what', () => {
  test('an agent gets no masked or hidden value, and nothing of a monitor that tests one', async () => {
    const kb = await stock();
    const agent = await fixture.agent(kb);
    const where = [...LOW.where, { property: 'Email', op: 'eq', value: 'bo@birch.example' }];
    const secret = { type: 'Parts', where };
    await kb.run('monitor.save', { name: 'Secret draft', query: secret });
    await enable(kb, 'Secret', secret);
    await enable(kb, 'Low', LOW);
    await kb.correct(setStock(2, 1));
    expect(await alerted(kb, 'Religion')).toEqual(['jain', 'jain']);

    expect((await agent.run('monitor.list')).monitors.map(({ name }) => name)).toEqual(['Low']);
    const { alerts, total } = await agent.run('monitor.alerts');
    expect(total).toBe(1);
    expect(alerts[0].values).toEqual({ PartId: 2, Part: 'glue', Stock: 1, Reorder: 10 });
    const { rows } = await agent.run('monitor.check', { name: 'Low' });
    expect(rows[0]).toMatchObject({ Email: expect.stringMatching(/^masked:/) });
    expect(JSON.stringify(rows)).not.toMatch(/alder|quaker/);
    for (const [operation, name] of [
      ['monitor.check', 'Secret'],
      ['monitor.enable', 'Secret draft'],
    ]) {
      await expect(agent.run(operation, { name })).rejects.toMatchObject({ code: 'not_found' });
    }
    const own = await agent.card('monitor.save', { name: 'Mine', query: secret, enabled: true });
    expect(own).toMatchObject({ status: 'failed', error: { code: 'denied' } });
    const card = await agent.card('monitor.save', {
      name: 'Sum',
      query: TOTAL,
      ...below(99),
      enabled: true,
    });
    expect(card.manifest.preview.diff.filter(({ samples }) => samples)).toEqual([]);
  });

  test('a person outside the reader groups sees and hears nothing, and cannot replace it', async () => {
    const { workspace } = fixture;
    const [insider, outsider] = [
      await workspace.addUser('insider', ['operator', 'approver'], ['stores']),
      await workspace.addUser('outsider', ['operator', 'approver']),
    ];
    const { kb: name } = await stock();
    const [inside, outside] = [on(insider, name), on(outsider, name)];
    await enable(inside, 'Low', LOW);
    await on(workspace, name).run('source.relabel', { source: 'Parts.csv', readers: ['stores'] });
    const heard = { [insider.name]: [], [outsider.name]: [] };
    for (const { name, token } of [insider, outsider]) {
      await workspace.gateway.subscribe(
        token,
        (notice) => notice.type === 'alert' && heard[name].push(notice.kb),
      );
    }
    await insider.approve(await inside.card('ontology.correct', { changes: [setStock(2, 1)] }));
    await expect.poll(() => heard, { timeout: 20_000 }).toEqual({ insider: [name], outsider: [] });

    expect(await outside.run('monitor.alerts')).toEqual({ alerts: [], total: 0 });
    expect(await outside.run('monitor.list')).toEqual({ monitors: [] });
    expect(await outside.run('monitor.acknowledge', { through: 99 })).toEqual({ acknowledged: 0 });
    await expect(outside.run('monitor.save', { name: 'Low', query: LOW })).rejects.toMatchObject({
      code: 'denied',
    });
    expect(await alertsOf(inside, { open: true })).toHaveLength(1);
  });
});
