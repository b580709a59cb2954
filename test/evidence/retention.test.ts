import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS, GATE_LIMITS } from '../../gateway/contract/limits.ts';
import { emptyBook, recordInBook } from '../../gateway/verifier/auditor-book.ts';
import { KB, rename } from '../kernel/shop.ts';
import { movableClock } from '../support/workspace.ts';
import { failureOf, openBusyShop, SECRET_PASSAGE, verify } from './busy-shop.ts';

async function openAgeingShop(policy = { auditRetentionDays: 2 }) {
  const clock = movableClock();
  const shop = await openBusyShop({ clock });
  onTestFinished(() => shop.close());
  await shop.run('policy.set', policy);
  const { db } = shop.kernel.ledger;
  return Object.assign(shop, {
    clock,
    db,
    removed: () => shop.kernel.log.mark() - shop.events().length,
    async age() {
      clock.move(3 * DAY_MS);
      await shop.restart();
      await shop.kernel.sweep();
    },
  });
}

test('retention removes only exported bodies, and the log still verifies and extends', async () => {
  const shop = await openAgeingShop();
  await shop.age();
  expect(shop.removed()).toBe(0);

  const { log, ledger } = shop.kernel;
  const signIn = { event: { type: 'user.sign_in_refused' }, actor: 'system' };
  await ledger.commit(() =>
    Array.from({ length: GATE_LIMITS.retentionBatch }, () => log.append(signIn)),
  );
  const waiting = await shop.call('ontology.correct', rename('Price', 'Cost'));
  const trust = await shop.trust();
  const first = await verify(await shop.exportLog(), trust);
  const book = recordInBook(emptyBook(), first, Date.now());
  const unexported = await shop.agent(KB);
  await shop.age();

  const types = new Set(
    shop
      .events()
      .filter(({ seq }) => seq < first.size)
      .map(({ type }) => type),
  );
  expect([...types].sort()).toEqual(['catalog.set', 'policy.set', 'user.set', 'workspace.created']);
  expect(shop.events().filter(({ type }) => type === 'log.pruned')).toHaveLength(2);
  expect((await shop.approve(waiting)).status).toBe('executed');

  for (const text of [await shop.exportLog(), await shop.exportBundle()]) {
    const report = await verify(text, { book });
    expect(failureOf(report)).toBeUndefined();
    expect(report.notes.join()).toMatch(/checked only in part: 1 action.*Retention removed/);
  }
  expect(
    (await verify(JSON.stringify(await shop.exportRegister(unexported)), trust)).verified,
  ).toBe(true);
  await expect(shop.exportRegister(shop.busy)).rejects.toMatchObject({ code: 'expired' });
});

test('an action is deleted with its last event, and no sooner', async () => {
  const shop = await openAgeingShop();
  const column = (sql) => shop.kernel.ledger.db.prepare(sql).pluck().all();
  const ids = () => column('SELECT id FROM actions ORDER BY position');
  const waiting = await shop.call('ontology.correct', rename('Price', 'Cost'));
  const late = await shop.call('agent.enable');
  const before = ids();
  await shop.age();
  expect(ids()).toEqual(before);
  const [{ kb, source }] = (await shop.run('recall.sources')).sources;
  async function recalled() {
    const { sessions } = await shop.run('recall.get', { kb, source });
    return new Set(sessions.map(({ partlyExpired }) => partlyExpired));
  }
  expect(await recalled()).toEqual(new Set([undefined]));

  await shop.exportLog();
  await shop.approve(late);
  await shop.age();
  expect(ids()).toEqual([waiting.id, late.id]);
  expect(column('SELECT action FROM workspace_writes')).toEqual([late.id]);
  await expect(shop.get(shop.approved.id)).rejects.toMatchObject({ code: 'not_found' });
  await shop.run('action.undo', { id: late.id });
  expect(await recalled()).toEqual(new Set([true]));
});

test('a resubmitted card still names its agent once the first card is deleted', async () => {
  const shop = await openAgeingShop();
  const agent = await shop.agent(KB);
  const first = await agent.call('ontology.correct', rename('Price', 'Cost'));
  const second = await shop.call('action.resubmit', { id: first.id });
  await shop.exportLog();
  await shop.age();
  await expect(shop.get(first.id)).rejects.toMatchObject({ code: 'not_found' });

  const third = await shop.call('action.resubmit', { id: second.id });
  expect(third.status).toBe('awaiting_approval');
  expect(third.manifest.warnings).toContain(
    `An agent first proposed this, as system:fde:${agent.id}.`,
  );
});

test('a bundle that leaves a gap before it frees nothing', async () => {
  const shop = await openAgeingShop();
  shop.clock.move(60_000);
  await shop.exportBundle({ from: new Date(shop.clock.now()).toISOString() });
  await shop.age();
  expect(shop.removed()).toBe(0);
});

test.each([
  ['an ordinary event', 'body LIKE \'%"action.approved"%\'', 'has lost its body'],
  ['a lasting event among expired ones', "lasting = 'policy.set'", 'some are missing'],
])('%s that loses its body in any other way fails verification', async (_, which, why) => {
  const shop = await openAgeingShop();
  await shop.exportLog();
  await shop.age();
  await shop.run('agent.enable');
  const { db } = shop.kernel.ledger;
  const seq = db.prepare(`SELECT min(seq) FROM audit_events WHERE ${which}`).pluck().get();
  db.prepare('UPDATE audit_events SET body = NULL, lasting = NULL WHERE seq = ?').run(seq);
  expect(failureOf(await verify(await shop.exportLog(), await shop.trust())).detail).toContain(why);
});

test('kept passages go to their readers alone, and end with a purge or with transcripts', async () => {
  const attached = async (shop) =>
    JSON.stringify(await shop.exportRegister(shop.busy, { passages: true }));
  const source = { kb: KB, source: 'Handbook.txt' };
  const shop = await openAgeingShop();
  expect(await attached(shop)).toContain(SECRET_PASSAGE);
  await shop.run('source.relabel', { ...source, readers: ['keepers'] });
  expect(await attached(shop)).not.toContain(SECRET_PASSAGE);
  await shop.run('user.update', { name: 'admin', groups: ['keepers'] });
  expect(await attached(shop)).toContain(SECRET_PASSAGE);
  await shop.run('source.purge', source);
  expect(shop.db.prepare('SELECT count(*) FROM audit_passages').pluck().get()).toBe(0);
  expect(
    failureOf(await verify(await shop.exportBundle({ manifests: true }), await shop.trust())),
  ).toBeUndefined();

  const other = await openAgeingShop({ transcriptRetentionDays: 2 });
  await other.age();
  expect(await attached(other)).not.toContain(SECRET_PASSAGE);
});
