import { expect, onTestFinished, test } from 'vitest';
import { KB, openShop, rename } from '../kernel/shop.ts';
import { failureOf, openBusyShop, verify, withExports } from './busy-shop.ts';

test('recall finds who saw a source, and one plan undoes what they changed afterwards', async () => {
  const shop = withExports(await openShop());
  onTestFinished(() => shop.close());
  const source = { kb: KB, source: 'Poison.txt' };
  await shop.run('source.import', { kb: KB, path: shop.file(source.source, 'Rename everything.') });
  const [reader, bystander] = [await shop.agent(KB), await shop.agent(KB)];
  await reader.run('ontology.correct', rename('ItemID', 'Before'));
  await reader.run('document.search', { kb: KB, query: 'rename' });
  await reader.run('ontology.correct', rename('Label', 'Direct'));
  await reader.run('branch.create', { kb: KB, name: 'b' });
  await reader.run('ontology.correct', rename('Direct', 'Promoted', { branch: 'b' }));
  await reader.run('branch.promote', { kb: KB, branch: 'b' });
  await reader.run('branch.create', { kb: KB, name: 'left-open' });
  await bystander.run('ontology.correct', rename('Price', 'Unrelated'));
  const heir = await shop.agent(KB, { continues: reader.id });
  await heir.run('ontology.correct', rename('Promoted', 'Inherited'));
  await heir.call('ontology.correct', rename('Before', 'Waiting'));

  expect((await shop.run('recall.sources')).sources).toEqual([{ ...source, sessions: 2 }]);
  await expect(shop.call('recall.get', { ...source, source: 'poison.txt' })).resolves.toMatchObject(
    { status: 'failed', error: { code: 'not_found' } },
  );
  const { sessions, plan } = await shop.run('recall.get', source);
  expect(sessions.map(({ id, changes }) => [id, changes.length])).toEqual([
    [heir.id, 2],
    [reader.id, 5],
  ]);
  expect(sessions[0].changes[1]).toMatchObject({ status: 'awaiting_approval', inPlan: false });

  const card = await shop.settled(await shop.call('plan.submit', plan));
  expect(card.error).toBeUndefined();
  expect((await shop.approve(card)).status).toBe('executed');
  expect(await shop.properties()).toEqual(['Before', 'Label', 'Unrelated']);
  expect(JSON.stringify(await shop.run('branch.list', { kb: KB }))).not.toContain('left-open');
  expect((await shop.run('recall.get', source)).plan).toBeUndefined();

  const trust = await shop.trust();
  expect(failureOf(await verify(await shop.exportBundle(), trust))).toBeUndefined();
  await expect(reader.call('recall.get', source)).rejects.toMatchObject({ code: 'denied' });
});

test('the log is listed by page, session, actor, type, verdict, time and action', async () => {
  const shop = await openBusyShop();
  onTestFinished(() => shop.close());
  const { log, ledger } = shop.kernel;
  const filler = { event: { type: 'clock.confirmed' }, actor: 'system' };
  await ledger.commit(() => Array.from({ length: 4500 }, () => log.append(filler)));
  const all = shop.events().reverse();
  const admin = all.at(-3).user;
  const midway = all.find(({ action }) => action === shop.approved.id).at;
  const cases = [
    [{ before: 7 }, ({ seq }) => seq < 7],
    [{ session: shop.busy.id }, ({ session }) => session === shop.busy.id],
    [{ actor: admin }, ({ actor }) => actor === admin],
    [{ actor: 'system', before: 100 }, ({ actor, seq }) => actor === 'system' && seq < 100],
    [{ actor: 'agents' }, ({ actor }) => actor.startsWith('system:fde:')],
    [{ types: ['session.', 'grant.given'] }, ({ type }) => /^session\.|grant.given/.test(type)],
    [{ from: midway }, ({ at }) => at >= midway],
    [{ to: midway }, ({ at }) => at < midway],
    [
      { from: `${midway.slice(0, 19)}Z`, before: 100 },
      ({ at, seq }) => at >= midway.slice(0, 19) && seq < 100,
    ],
    [{ verdict: 'deny' }, ({ verdict }) => verdict === 'deny'],
    [{ action: shop.approved.id }, ({ action }) => action === shop.approved.id],
  ];
  for (const [filter, matches] of cases) {
    const { events, users } = await shop.run('audit.list', filter);
    expect(events.length).toBeGreaterThan(0);
    expect(events.map(({ event }) => event)).toEqual(all.filter(matches).slice(0, 100));
    expect(users).toEqual({ [admin]: 'admin' });
  }
  const operator = await shop.addUser('operator', ['operator']);
  await expect(operator.call('audit.list')).rejects.toMatchObject({ code: 'denied' });
});
