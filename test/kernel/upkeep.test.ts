import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY_MS } from '../../gateway/contract/limits.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { movableClock } from '../support/workspace.ts';
import { expectRefusal, shopForTest } from './expectations.ts';
import { FAITH, KB, NOTE, rename } from './shop.ts';

const calls = (shop) =>
  shop.events().filter(({ operation }) => operation === 'source.import').length;

async function afterDays(shop, clock, days) {
  clock.move(days * DAY_MS);
  await shop.restart();
  await shop.kernel.sweep();
}

describe('the clock', () => {
  test.each([
    ['while running', async (shop, clock) => clock.move(-3_600_000)],
    [
      'while closed',
      async (shop, clock) => {
        await shop.gateway.close();
        clock.move(-3_600_000);
        await shop.open();
      },
    ],
    [
      'in small steps',
      async (shop, clock) => {
        for (let step = 0; step < 3; step += 1)
          await (clock.move(-30_000), shop.call('user.current'));
      },
    ],
  ])('set back %s is logged, and expires keys', async (_, setBack) => {
    const clock = movableClock();
    const shop = await shopForTest({ clock });
    const agent = await shop.agent(KB);
    await setBack(shop, clock);
    await expectRefusal(agent.call('ontology.get', { kb: KB }), 'unauthenticated');
    expect(shop.events().filter(({ type }) => type === 'clock.jumped')).toMatchObject([
      { direction: 'backward' },
    ]);
    expect((await (await shop.agent(KB)).call('ontology.get', { kb: KB })).status).toBe('executed');
    await verifiedLog(shop);
  });
});

describe('retention', () => {
  test('waits for an export, a confirmed clock and the end of a legal hold', async () => {
    const clock = movableClock();
    const shop = await shopForTest({ clock });
    const cutoffs = [];
    await afterDays(shop, clock, 400);
    await shop.call('clock.confirm');
    await shop.kernel.sweep();
    expect(calls(shop)).toBe(1);

    await verifiedLog(shop);
    await afterDays(shop, clock, 30);
    expect([calls(shop), (await shop.run('workspace.status')).clockUnconfirmed]).toEqual([1, true]);

    await shop.run('policy.set', { legalHold: true });
    await shop.call('clock.confirm');
    shop.kernel.onSweep(
      ({ nowMs, transcriptsBeforeMs }) => void cutoffs.push((nowMs - transcriptsBeforeMs) / DAY_MS),
    );
    await shop.kernel.sweep();
    expect([calls(shop), cutoffs]).toEqual([1, []]);

    await shop.run('policy.set', { legalHold: false });
    await shop.kernel.sweep();
    await shop.kernel.sweep();
    expect([calls(shop), cutoffs]).toEqual([0, [90]]);
    expect(shop.events().map(({ type }) => type)).toEqual(
      expect.arrayContaining(['user.set', 'policy.set']),
    );
    await verifiedLog(shop);
  });

  test('keeps audit bodies for 365 days', async () => {
    const clock = movableClock();
    const shop = await shopForTest({ clock });
    await verifiedLog(shop);
    await afterDays(shop, clock, 364);
    await shop.call('clock.confirm');
    await shop.kernel.sweep();
    expect(calls(shop)).toBe(1);
    await afterDays(shop, clock, 2);
    expect(calls(shop)).toBe(0);
  });
});

test('a purge erases its values from every file of the workspace, and keeps the digests', async () => {
  const purged = Promise.withResolvers();
  let onHold;
  // The real answer to the next preview or write is held back until the purge is over.
  const held =
    (work) =>
    async (...call) => {
      const reached = onHold;
      onHold = undefined;
      const answer = await work(...call);
      if (reached) await (reached(), purged.promise);
      return answer;
    };
  const wrapKnowledge = (real) => ({
    ...real,
    preview: held(real.preview),
    apply: held(real.apply),
  });
  async function underWay(...call) {
    const reached = new Promise((resolve) => (onHold = resolve));
    return (await Promise.all([shop.call(...call), reached]))[0];
  }
  const shop = await shopForTest({ wrapKnowledge, timing: { inlineMs: 0 } });
  const agent = await shop.agent(KB);
  await agent.call('ontology.query', { kb: KB, type: 'People' }, { idempotencyKey: 'kept' });
  const mapping = [{ from: FAITH, to: 'Other' }];
  const changes = [{ kind: 'map_values', type: 'People', property: 'Religion', mapping }];
  const waiting = await shop.settled(await shop.call('ontology.correct', { kb: KB, changes }));
  await shop.run('branch.create', { kb: KB, name: 'b' });
  await shop.run('ontology.correct', { kb: KB, branch: 'b', changes });
  const { id, digest } = await shop.settled(
    await shop.call('ontology.correct', { kb: KB, changes }),
  );
  const running = [
    await underWay('ontology.correct', { kb: KB, changes }),
    await underWay('ontology.correct', rename('Label', 'Name')),
    await underWay('ontology.correct', { kb: KB, branch: 'b', changes }),
    await underWay('approval.approve', { id, digest }),
  ];
  await shop.run('source.purge', { kb: KB, source: 'People.csv' });
  purged.resolve();
  const ended = await Promise.all(running.map(shop.settled));
  expect(ended.map(({ status }) => status)).toEqual([
    'failed',
    'awaiting_approval',
    'executed',
    'executed',
  ]);
  expect(await shop.get(waiting.id)).toMatchObject({ status: 'failed', digest: waiting.digest });
  await verifiedLog(shop);

  await shop.gateway.close();
  const files = readdirSync(shop.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const holding = (text) =>
    files
      .filter(({ parentPath, name }) => readFileSync(path.join(parentPath, name)).includes(text))
      .map(({ name }) => name);
  expect(holding('Item 1')).not.toEqual([]);
  for (const value of [FAITH, NOTE.slice(0, 30), 'Leeds'])
    expect(holding(value), value).toEqual([]);
});
