import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { KB, openShop } from '../kernel/shop.ts';
import { logFiller } from './evidence/fill-log.ts';
import type { BenchRow } from './run.ts';
import { under } from './under.ts';

const { values } = parseArgs({ options: { events: { type: 'string' } }, strict: false });
const EVENTS = Number(values.events ?? 1_000_000);
const SMALL_LOG = 10_000;
const SESSION_READS = 200;
const ROUNDS = 3;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function onePass(...args) {
  const script = path.join(import.meta.dirname, 'evidence/one-pass.ts');
  return JSON.parse(execFileSync(process.execPath, [script, ...args], { encoding: 'utf8' }));
}

async function registerExportMs(shop) {
  const agent = await shop.agent(KB);
  for (let n = 0; n < SESSION_READS; n += 1)
    await agent.run('ontology.query', { kb: KB, type: 'Items' });
  const times = [];
  for (let round = 0; round < 15; round += 1) {
    const startMs = performance.now();
    await shop.run('register.export', { session: agent.id });
    times.push(performance.now() - startMs);
  }
  return median(times);
}

async function exportLog(shop, file) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await shop.run('audit.export', { path: file });
  delay.disable();
  return delay.percentile(99) / 1e6;
}

export async function run(): Promise<BenchRow[]> {
  const shop = await openShop();
  try {
    const fillTo = await logFiller(shop);
    await fillTo(SMALL_LOG);
    const smallMs = await registerExportMs(shop);
    await fillTo(EVENTS);
    const largeMs = await registerExportMs(shop);
    const file = path.join(shop.folder, 'log.jsonl');
    const pauseMs = await exportLog(shop, file);

    const rounds = Array.from({ length: ROUNDS }, () => ({
      peer: onePass('peer', EVENTS),
      floor: onePass('floor', file),
      integrity: onePass('integrity', file, shop.fingerprint),
      full: onePass('full', file, shop.fingerprint),
    }));
    const rate = (pass) => median(rounds.map((round) => round[pass].perSecond));
    const against = (name, pass, least, other = 'peer'): BenchRow => {
      const [ours, peer] = [rate(pass), rate(other)];
      return {
        name,
        ours,
        peer,
        unit: 'events/s',
        ratio: ours / peer,
        target: `at least ${least}x`,
        met: ours / peer >= least,
      };
    };
    const peakMb = Math.max(
      ...rounds.flatMap(({ integrity, full }) => [integrity.peakMb, full.peakMb]),
    );
    return [
      against('integrity pass from disk, against agent-governance-sdk in memory', 'integrity', 2),
      against('every check, with 1% approvals, against the same', 'full', 0.5),
      against('integrity pass, against only reading and hashing', 'integrity', 0.5, 'floor'),
      under('peak memory of either pass', peakMb, 300, 'MB'),
      under(
        `register export in a log of ${EVENTS} events, over that in ${SMALL_LOG}`,
        largeMs / smallMs,
        1.5,
        'times',
      ),
      under('pause of the gateway during a log export, 99th percentile', pauseMs, 10, 'ms'),
    ];
  } finally {
    await shop.close();
  }
}
