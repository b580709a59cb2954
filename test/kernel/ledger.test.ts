import { describe, expect, test } from 'vitest';
import { DISKS } from '../support/disks.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { expectRefusal, shopForTest } from './expectations.ts';
import { faults, KB, rename } from './shop.ts';

const EVENT = { event: { type: 'clock.confirmed' }, actor: 'system' };

describe('group commit', () => {
  test('is durable on a reopened file', async () => {
    const shop = await shopForTest();
    await shop.restart();
    const pragma = (name) => shop.kernel.ledger.db.pragma(name, { simple: true });
    expect([pragma('journal_mode'), pragma('synchronous')]).toEqual(['wal', 2]);
  });

  test('rolls back only the work that throws, with its events and effects', async () => {
    const shop = await shopForTest();
    const { ledger, log } = shop.kernel;
    const effects = [];
    const work = (name) => () => {
      log.append(EVENT);
      ledger.afterCommit(() => effects.push([name, ledger.db.inTransaction]));
      if (name === 'bad') throw new Error('No.');
    };
    const outcomes = await Promise.allSettled(
      ['a', 'bad', 'b'].map((name) => ledger.commit(work(name))),
    );
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(effects).toEqual([
      ['a', false],
      ['b', false],
    ]);
    expect(shop.events().filter(({ type }) => type === EVENT.event.type)).toHaveLength(2);
    await verifiedLog(shop);
  });

  test('fails the whole group on a storage error', async () => {
    const shop = await shopForTest();
    const { ledger, log } = shop.kernel;
    await shop.kernel.sweep();
    const before = log.head();
    ledger.db.exec('CREATE TABLE ballast (bytes BLOB)');
    ledger.db.pragma(`max_page_count = ${ledger.db.pragma('page_count', { simple: true }) + 20}`);
    const overflow = () => ledger.db.exec('INSERT INTO ballast VALUES (zeroblob(1000000))');
    const group = [() => log.append(EVENT), overflow, () => log.append(EVENT)];
    for (const outcome of await Promise.allSettled(group.map((work) => ledger.commit(work)))) {
      expect(outcome.reason.code).toBe('ledger_unavailable');
    }
    expect([log.head(), shop.events().length]).toEqual([before, before.size]);
  });
});

describe.each(Object.entries(DISKS))('on a %s disk', (_, spoil) => {
  test('calls are refused, nothing is released and nothing changes', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    const card = await agent.call('ontology.correct', rename('Label', 'Name'));
    const mend = spoil(shop.kernel.ledger.db);
    await expectRefusal(
      agent.call('ontology.query', { kb: KB, type: 'Items' }),
      'ledger_unavailable',
    );
    await expectRefusal(agent.call('branch.create', { kb: KB, name: 'b' }), 'ledger_unavailable');
    await expectRefusal(agent.get(card.id), 'ledger_unavailable');
    await expectRefusal(shop.approve(card), 'ledger_unavailable');
    expect(await shop.properties()).toContain('Label');
    expect((await shop.run('branch.list', { kb: KB })).branches).toEqual([]);
    mend();
    expect((await shop.approve(card)).status).toBe('executed');
    await verifiedLog(shop);
  });

  test('the stop and revocation still act, and are recorded once they can be', async () => {
    const shop = await shopForTest();
    const [first, second] = [await shop.agent(KB), await shop.agent(KB)];
    const mend = spoil(shop.kernel.ledger.db);
    await expectRefusal(
      shop.call('session.close', { session: first.id }),
      'ledger_unavailable',
      /in force/,
    );
    await expectRefusal(shop.call('emergency.stop'), 'ledger_unavailable', /in force/);
    expect((await shop.run('workspace.status')).stopped).toBe(true);
    mend();
    for (const agent of [first, second]) {
      await expectRefusal(agent.call('ontology.get', { kb: KB }), 'unauthenticated');
    }
    await shop.restart();
    expect((await shop.run('workspace.status')).stopped).toBe(true);
    expect(shop.events().filter(({ type }) => type === 'session.closed')).toHaveLength(2);
    await verifiedLog(shop);
  });

  test('a write that had already landed is recorded when the disk allows', async () => {
    const { wrapKnowledge, next, sent } = faults();
    const shop = await shopForTest({ wrapKnowledge, timing: { firstRetryMs: 5 } });
    let mend;
    sent.length = 0;
    next((real) => real().finally(() => (mend = spoil(shop.kernel.ledger.db))));
    await shop.restart({ timing: { inlineMs: 3000, firstRetryMs: 5 } });
    const action = await shop.call('branch.create', { kb: KB, name: 'b' });
    expect(action.status).toBe('dispatching');
    mend();
    expect([(await shop.settled(action)).status, sent.length]).toEqual(['executed', 1]);
  });
});
