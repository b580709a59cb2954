import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { verifiedLog } from '../support/verified-log.ts';
import { shopForTest } from './expectations.ts';
import { KB } from './shop.ts';

const LONG = process.env.SALLYPORT_LONG_RUN === '1';
const KILLS_PER_WORKSPACE = LONG ? 20 : 8;
const WORKSPACES = LONG ? 50 : 1;

/** Kills the gateway, alone or with its children, a moment after its Nth answer. */
async function killOnce(home, key, life, { answers, delayMs, withChildren }) {
  const victim = path.join(import.meta.dirname, 'crash-victim.ts');
  const child = spawn(process.execPath, [victim, home, key, life], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const heard = [];
  createInterface(child.stdout).on('line', (line) => {
    if (heard.push(JSON.parse(line)) !== answers + 1) return;
    setTimeout(() => process.kill(withChildren ? -child.pid : child.pid, 'SIGKILL'), delayMs);
  });
  const [, signal] = await once(child, 'close');
  expect(signal).toBe('SIGKILL');
  return heard.slice(1);
}

const moment = fc.record({ answers: fc.nat(14), delayMs: fc.nat(8), withChildren: fc.boolean() });

test.for(Array.from({ length: WORKSPACES }, (_, seed) => seed))(
  'kill -9 loses no acknowledged action and applies none twice (seed %i)',
  { timeout: 300_000 },
  async (seed) => {
    const shop = await shopForTest();
    await shop.run('source.import', {
      kb: KB,
      path: shop.file('Tally.csv', 'Id,Marks\n1,start;|'),
    });
    await shop.run('branch.create', { kb: KB, name: 'b' });
    const agent = await shop.agent(KB);
    await shop.gateway.close();

    const acknowledged = [];
    const moments = await fc.sample(moment, { seed, numRuns: KILLS_PER_WORKSPACE, unbiased: true });
    for (const [life, when] of moments.entries()) {
      acknowledged.push(...(await killOnce(shop.home, agent.key, String(life), when)));
    }

    await shop.open();
    const list = async (statuses) =>
      (await shop.run('action.list', { statuses, session: agent.id, limit: 1000 })).actions;
    const unfinished = ['preparing', 'resume_pending', 'dispatching', 'manual_review_required'];
    await vi.waitFor(async () => expect(await list(unfinished)).toEqual([]), 30_000);
    const events = shop.events();
    const logged = new Set(events.map(({ action }) => action));
    const statuses = new Map((await list()).map(({ id, status }) => [id, status]));
    expect(acknowledged.length).toBeGreaterThan(KILLS_PER_WORKSPACE);
    for (const { id, status, operation } of acknowledged) {
      expect(logged).toContain(id);
      if (operation !== 'ontology.query') expect(statuses.has(id)).toBe(true);
      if (operation !== 'ontology.query' && status === 'executed')
        expect(statuses.get(id)).toBe('executed');
    }

    // The ledger and the knowledgebase must agree exactly on what ran.
    const executed = await list(['executed']);
    const { rows } = await shop.run('ontology.query', { kb: KB, type: 'Tally' });
    const live = executed.filter(({ tier }) => tier === 3).map(({ manifest }) => manifest.reason);
    expect(rows[0].Marks.split(';').slice(1, -1).sort()).toEqual(live.sort());
    const { changes } = await shop.run('branch.diff', { kb: KB, branch: 'b' });
    expect(changes).toHaveLength(executed.length - live.length);
    await verifiedLog(shop);
  },
);
