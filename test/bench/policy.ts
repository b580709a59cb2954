import { check } from '../analysis/check.ts';
import { deceptiveWorld, tangledWorld } from '../analysis/random-world.ts';
import type { BenchRow } from './run.ts';

function timed(name: string, limitSeconds: number, work): BenchRow {
  const start = performance.now();
  const report = work();
  const ours = (performance.now() - start) / 1000;
  const { result, depth, stopped, states } = report.invariants.at(-1);
  const outcome = stopped ? `stopped at its bound, past depth ${depth}` : result;
  return {
    name: `${name} (${outcome}; ${states} states)`,
    ours,
    peer: null,
    unit: 's',
    ratio: null,
    target: `under ${limitSeconds} s`,
    met: ours < limitSeconds && report.gaps.length === 0,
  };
}

function manyRules() {
  return Array.from({ length: 500 }, (_, n) => ({
    name: `Rule ${n}`,
    effect: 'deny',
    operations: [n % 2 ? 'ontology.query' : 'ontology.correct'],
    when: [{ argument: n % 2 ? 'type' : 'changes.*.type', is: 'one_of', values: [`Type ${n}`] }],
  }));
}

/** Ten pipelines of twenty steps, which must all be finished: wide, and deeper than 8. */
function pipelines() {
  const tools = Array.from({ length: 200 }, (_, n) => [
    `t.${n}`,
    { system: 's', tier: 2, effects: [], requires: n % 20 ? [`f${n - 1}`] : [], adds: [`f${n}`] },
  ]);
  const forbids = Array.from({ length: 10 }, (_, n) => `f${n * 20 + 19}`);
  return {
    systems: { s: {} },
    operations: Object.fromEntries(tools),
    invariants: { own: { forbids } },
  };
}

export async function run(): Promise<BenchRow[]> {
  const shapes = [
    [20, 6],
    [40, 6],
    [60, 12],
    [100, 5],
  ];
  const rows = [
    timed('shipped catalog, first check', 1, () => check()),
    timed('shipped catalog, 500 rules', 1, () => check({}, { rules: manyRules() })),
    timed('200 operations in pipelines, depth 8', 10, () => check(pipelines())),
  ];
  for (const [facts, goals] of shapes) {
    const world = await tangledWorld(1, 200, facts, goals);
    rows.push(timed(`200 tangled operations, ${facts} facts, depth 8`, 10, () => check(world)));
  }
  const deceptive = await deceptiveWorld();
  return [...rows, timed('200 deceptive operations, depth 8', 10, () => check(deceptive))];
}
