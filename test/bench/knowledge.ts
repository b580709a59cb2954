import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { link, on, rename } from '../knowledge/calls.ts';
import { openTestWorkspace } from '../support/workspace.ts';
import { bareImport, indexPlain, openPlain, shellImport } from './knowledge/peers.ts';
import { QUERY_MIX } from './knowledge/query-mix.ts';
import { writeSales } from './knowledge/sales.ts';
import type { BenchRow } from './run.ts';
import { under } from './under.ts';

const IMPORT_RUNS = 3;
/** A quick query is repeated for about this long, as one pause would outweigh it. */
const QUERY_BUDGET_MS = 150;

/** A rename, and changes to values that the mix selects, filters, adds up and links by. */
const DRAFT = [
  rename('Orders', 'Item', 'Article'),
  {
    kind: 'map_values',
    type: 'Orders',
    property: 'Status',
    mapping: [{ from: 'opne', to: 'open' }],
  },
  {
    kind: 'fix_object',
    type: 'Customers',
    object: { CustomerId: 7 },
    property: 'Company',
    value: 'Seven',
  },
  {
    kind: 'fix_matching',
    type: 'Orders',
    where: [{ property: 'Freight', op: 'lt', value: 0 }],
    property: 'Freight',
    value: 0,
  },
  { kind: 'fix_object', type: 'Orders', object: { OrderId: 9 }, property: 'CustomerId', value: 8 },
  { kind: 'derive_property', type: 'Customers', name: 'Label', formula: 'upper(Company)' },
];

async function timeMs(work: () => unknown): Promise<number> {
  const startedMs = performance.now();
  await work();
  return performance.now() - startedMs;
}

/** Takes turns, so that noise falls on all alike, and keeps each one's best. */
async function bestOf(runs: number, ...works: ((run: number) => unknown)[]): Promise<number[]> {
  const best = works.map(() => Infinity);
  for (let run = 0; run < runs; run++) {
    for (const [index, work] of works.entries())
      best[index] = Math.min(best[index], await timeMs(() => work(run)));
  }
  return best;
}

function against(name: string, ours: number, peer: number, times: number, slackMs = 0): BenchRow {
  const target = `at most ${times}x the peer's time${slackMs ? `, plus ${slackMs} ms` : ''}`;
  return {
    name,
    ours,
    peer,
    unit: 'ms',
    ratio: peer / ours,
    target,
    met: ours <= times * peer + slackMs,
  };
}

/** The most memory that any of our child processes has held. Linux only. */
function peakChildMb(): number {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8')
    .split(' ')
    .filter(Boolean);
  const peaks = children.map(
    (pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0,
  );
  return Math.max(...peaks.map(Number)) / 1024;
}

async function measureImport(workspace, size: string, files) {
  const scratch = (name: string) => path.join(workspace.folder, `${name}.db`);
  const kbs = [];
  for (let run = 0; run < IMPORT_RUNS; run++)
    kbs.push(on(workspace, (await workspace.run('kb.create', { name: `${size} ${run}` })).kb));
  const plains = kbs.map((_, run) => openPlain(scratch(`plain ${run}`)));
  let hasShell = true;
  const [ours, bare, shell] = await bestOf(
    IMPORT_RUNS,
    (run) => kbs[run].run('source.import', { path: files.orders }),
    (run) => bareImport(plains[run], 'orders', files.orders),
    (run) => (hasShell = shellImport(scratch(`shell ${run}`), files.orders)),
  );
  for (const db of plains.slice(1)) db.close();
  const rows = [against(`import ${size} rows, against a bare loop`, ours, bare, 1.5)];
  if (hasShell)
    rows.push({
      ...against(`import ${size} rows, beside the sqlite3 shell`, ours, shell, 1),
      target: 'shown only',
      met: true,
    });
  if (process.platform === 'linux')
    rows.push(under(`import ${size} rows, peak memory`, peakChildMb(), 500, 'MB'));
  return { rows, kb: kbs[0], spare: kbs[1], plain: plains[0], importMs: ours };
}

async function measureQueries(size: string, kb, plain): Promise<BenchRow[]> {
  const rows: BenchRow[] = [];
  for (const { name, query, sql } of QUERY_MIX) {
    const statements = sql.map((text) => plain.prepare(text));
    const ask = (branch?: string) => kb.query(query.type, { ...query, ...(branch && { branch }) });
    const digits = (found) =>
      found.map((row) =>
        Object.values(row).map((value) =>
          typeof value === 'number' ? value.toPrecision(12) : value,
        ),
      );
    assert.deepEqual(digits((await ask()).rows), digits(statements[0].all()), name);
    const onceMs = await timeMs(() => statements.map((each) => each.all()));
    const runs = Math.min(100, Math.max(5, QUERY_BUDGET_MS / onceMs));
    const [ours, drafted, peer] = await bestOf(
      runs,
      () => ask(),
      () => ask('draft'),
      () => statements.map((each) => each.all()),
    );
    rows.push(
      against(`${name}, ${size} rows`, ours, peer, 1.2, 1),
      against(`${name}, ${size} rows, on a branch`, drafted, peer, 1.5, 1),
    );
  }
  return rows;
}

/** The 99th percentile of small calls made, one after another, while `work` runs. */
async function p99During(workspace, kb, work: () => Promise<unknown>): Promise<number> {
  let isWorking = true;
  const working = work().finally(() => (isWorking = false));
  const timesMs: number[] = [];
  while (isWorking) {
    timesMs.push(await timeMs(() => workspace.run('workspace.status')));
    timesMs.push(await timeMs(() => kb.query('Orders', QUERY_MIX[0].query)));
    await sleep(5);
  }
  await working;
  return timesMs.sort((a, b) => a - b)[Math.floor(timesMs.length * 0.99)];
}

async function measureCancel(workspace, kb, file: string): Promise<number> {
  const started = Promise.withResolvers<string>();
  const stop = await workspace.gateway.subscribe(workspace.token, (notice) => {
    if (notice.type === 'progress' && notice.done > 0) started.resolve(notice.id);
  });
  const submitted = kb.card('source.import', { path: file, into: 'Orders' });
  const id = await started.promise;
  stop();
  return timeMs(async () => {
    await workspace.call('action.cancel', { id });
    assert.equal((await submitted).status, 'cancelled');
  });
}

async function measureSize(orderCount: number) {
  const size = orderCount.toLocaleString('en-US');
  const workspace = await openTestWorkspace();
  const files = writeSales(path.join(workspace.folder, 'sales'), orderCount);
  const { rows, kb, spare, plain, importMs } = await measureImport(workspace, size, files);
  await kb.run('source.import', { path: files.customers });
  await kb.correct(
    { kind: 'set_key', type: 'Orders', properties: ['OrderId'] },
    { kind: 'set_key', type: 'Customers', properties: ['CustomerId'] },
    link('Orders', 'CustomerId', 'Customers', 'CustomerId'),
  );
  await bareImport(plain, 'customers', files.customers);
  indexPlain(plain);
  await kb.run('branch.create', { name: 'draft' });
  await kb.draft('draft', ...DRAFT);
  rows.push(...(await measureQueries(size, kb, plain)));
  plain.close();

  const [branchMs, renameMs] = await bestOf(
    4,
    (run) => kb.run('branch.create', { name: `b${run}` }),
    (run) =>
      kb.correct(run % 2 ? rename('Orders', 'Count', 'Units') : rename('Orders', 'Units', 'Count')),
  );
  const p99Ms = await p99During(workspace, kb, async () => {
    await kb.run('source.import', { path: files.orders, into: 'Orders' });
    await kb.query('Orders', QUERY_MIX.at(-1).query);
    await kb.run('branch.promote', { branch: 'draft' });
  });
  rows.push(
    under(
      `other calls during a re-import, a query and a promotion of ${size} rows, p99`,
      p99Ms,
      20,
      'ms',
    ),
    under(
      `cancel an import of ${size} rows`,
      await measureCancel(workspace, spare, files.orders),
      1000,
      'ms',
    ),
  );
  await workspace.close();

  return { rows, orderCount, importMs, branchMs, renameMs };
}

/** `--rows N` measures one size only. */
export async function run(): Promise<BenchRow[]> {
  const { values } = parseArgs({ options: { rows: { type: 'string' } }, strict: false });
  if (values.rows) return (await measureSize(Number(values.rows))).rows;
  const [small, large] = [await measureSize(100_000), await measureSize(1_000_000)];
  return [
    ...small.rows,
    ...large.rows,
    against(
      'import of ten times the rows, against ten smaller ones',
      large.importMs,
      10 * small.importMs,
      1.2,
    ),
    against(
      'create a branch at 1,000,000 rows, against 100,000',
      large.branchMs,
      small.branchMs,
      1.5,
      1,
    ),
    against(
      'rename a property at 1,000,000 rows, against 100,000',
      large.renameMs,
      small.renameMs,
      1.5,
      1,
    ),
  ];
}
