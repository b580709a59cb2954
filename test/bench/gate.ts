import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { KB, openShop } from '../kernel/shop.ts';
import { compareDecisions } from './gate/decide.ts';
import type { BenchRow } from './run.ts';

const ROUNDS = 9;
const CALLERS = 64;
const LARGE_LOG = 1_000_000;
const READ = { kb: KB, type: 'Items', limit: 1 };

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function msEach(count, work) {
  const startMs = performance.now();
  await work(count);
  return (performance.now() - startMs) / count;
}

/** The floor: one hashed event in each durable commit, on the same disk. */
function bareCommits(folder) {
  const db = new Database(path.join(folder, 'bare.db'));
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  db.exec('CREATE TABLE events (seq INTEGER PRIMARY KEY, body TEXT, hash TEXT)');
  const insert = db.prepare('INSERT INTO events (body, hash) VALUES (?, ?)');
  return (count) => {
    for (let n = 0; n < count; n += 1) {
      const body = `${n}`.padEnd(364, 'x');
      insert.run(body, hash('sha256', body));
    }
  };
}

/** A real workspace, except that the query's own time is left out: it repeats its first answer. */
async function openBench(parent) {
  let first;
  const wrapKnowledge = (knowledge) => ({
    ...knowledge,
    read: (step, call) =>
      call.view.agent ? (first ??= knowledge.read(step, call)) : knowledge.read(step, call),
  });
  const shop = await openShop({ parent, wrapKnowledge });
  const agent = await shop.agent(KB);
  let writes = 0;

  async function reads(count) {
    for (let n = 0; n < count; n += 1) {
      assert.equal((await agent.call('ontology.query', READ)).result.rows.length, 1);
    }
  }

  async function branchWrites(count) {
    await agent.run('branch.create', { kb: KB, name: 'b' });
    const ms = await msEach(count, async () => {
      for (let n = 0; n < count; n += 1) {
        const changes = [
          { kind: 'describe_type', type: 'Items', description: `Draft ${writes++}` },
        ];
        assert.equal(
          (await agent.call('ontology.correct', { kb: KB, branch: 'b', changes })).status,
          'executed',
        );
      }
    });
    await agent.run('branch.discard', { kb: KB, branch: 'b' });
    return ms;
  }

  const crowd = (count) =>
    Promise.all(Array.from({ length: CALLERS }, () => reads(count / CALLERS)));
  return { shop, reads, branchWrites, crowd };
}

/** Every measure takes its turn in each round, so that a change in the disk's mood hits them all. */
async function inTurns(measures) {
  const samples = Object.fromEntries(Object.keys(measures).map((name) => [name, []]));
  for (let round = -3; round < ROUNDS; round += 1) {
    for (const [name, measure] of Object.entries(measures)) {
      const ms = await measure();
      if (round >= 0) samples[name].push(ms);
    }
  }
  return Object.fromEntries(
    Object.entries(samples).map(([name, values]) => [name, median(values)]),
  );
}

function measuresOf(size, { reads, branchWrites, crowd }) {
  return {
    [`${size}Read`]: () => msEach(600, reads),
    [`${size}Write`]: () => branchWrites(150),
    [`${size}Crowd`]: () => msEach(CALLERS * 60, crowd),
  };
}

function atMost(name, ours, peer, times): BenchRow {
  const target = `at most ${times}x the peer's time`;
  return { name, ours, peer, unit: 'ms', ratio: peer / ours, target, met: ours <= times * peer };
}

export async function run(): Promise<BenchRow[]> {
  // Not the temporary folder, which is memory on many systems.
  const parent = path.resolve('test-results');
  mkdirSync(parent, { recursive: true });
  const [small, large] = [await openBench(parent), await openBench(parent)];
  try {
    while (!process.argv.includes('--small') && large.shop.kernel.log.head().size < LARGE_LOG) {
      await large.crowd(CALLERS * 200);
    }
    const commits = bareCommits(small.shop.folder);
    const ms = await inTurns({
      bare: () => msEach(600, commits),
      ...measuresOf('small', small),
      ...measuresOf('large', large),
    });
    const decisions = compareDecisions();
    const faster = (name, ours, peer, unit, ratio, times) => ({
      ...{ name, ours, peer, unit, ratio },
      target: `at least ${times}x`,
      met: ratio >= times,
    });
    const events = `${large.shop.kernel.log.head().size.toLocaleString('en')} events`;
    return [
      atMost('audited read, against a bare commit', ms.smallRead, ms.bare, 1.5),
      atMost('branch write, against a bare commit', ms.smallWrite, ms.bare, 5),
      faster(
        '64 callers, against a commit a call',
        1000 / ms.smallCrowd,
        1000 / ms.bare,
        'calls/s',
        ms.bare / ms.smallCrowd,
        8,
      ),
      faster(
        'decide, against cedar-wasm',
        decisions.ours,
        decisions.peer,
        'µs',
        decisions.peer / decisions.ours,
        20,
      ),
      atMost(`audited read at ${events}, against a new log`, ms.largeRead, ms.smallRead, 1.2),
      atMost(`branch write at ${events}, against a new log`, ms.largeWrite, ms.smallWrite, 1.2),
      atMost(`64 callers at ${events}, against a new log`, ms.largeCrowd, ms.smallCrowd, 1.2),
    ];
  } finally {
    await small.shop.close();
    await large.shop.close();
  }
}
