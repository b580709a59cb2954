// Options: --model FILE, --set harbour, --every N (1 is all tasks), --rescues N, --out FILE.
// With --toolcalls it checks the schema adapter on public cases instead.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { evaluate, summarize } from '../../gateway/diagnostics/evaluate.ts';
import { harbourTasks } from '../../gateway/diagnostics/harbour-tasks.ts';
import { libraryTasks } from '../../gateway/diagnostics/library-tasks.ts';
import { openScratchPerson } from '../../gateway/transports/cli/scratch-person.ts';
import { ensureStarterModel } from '../../scripts/setup/starter-model.ts';
import { rawGeneration } from './agent/raw-generation.ts';
import { toolCalls } from './agent/tool-calls.ts';
import type { BenchRow } from './run.ts';

const STOCK = path.join(import.meta.dirname, 'agent/stock-process.ts');
/** The peer talks for several seconds a task, so a default run takes a sample. */
const EVERY = 3;
const text = { type: 'string' } as const;
const options = {
  model: text,
  set: text,
  every: text,
  rescues: text,
  out: text,
  toolcalls: { type: 'boolean' },
} as const;

/** Every task on one agent, and then one more launch, which finds whatever that agent caches. */
async function measure(model, set, mostRescues, modelEntry) {
  const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-bench-'));
  let spokeMs;
  const show = ({ type }) =>
    void (['plan', 'text'].includes(type) && (spokeMs ??= performance.now()));
  const { person, close } = await openScratchPerson(path.join(folder, 'home'), model, {
    modelEntry,
    show,
  });
  try {
    const results = await Array.fromAsync(evaluate(set, { person, folder, mostRescues }));
    // Switching the agent off ends its process, if a session is open.
    const { kb } = await person.run('kb.list', {}).then(({ kbs }) => ({ kb: kbs[0].name }));
    await person.run('drawer.open', { kb });
    await person.run('agent.disable', {});
    await person.run('agent.enable', {});

    spokeMs = undefined;
    const launchedMs = performance.now();
    const { session } = await person.run('drawer.open', { kb });
    const text = set.tasks.find(({ family }) => family === 'question').request;
    await person.follow(session, () => person.run('drawer.ask', { session, text }));
    return { results, ...summarize(results), launchSeconds: (spokeMs - launchedMs) / 1000 };
  } finally {
    await close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function fewer(name, unit, ours, peer, times): BenchRow {
  const ratio = peer / ours;
  return { name, ours, peer, unit, ratio, target: `at least ${times}x`, met: ratio >= times };
}

export async function run(): Promise<BenchRow[]> {
  const { values } = parseArgs({ options, strict: false });
  const model = values.model ? path.resolve(values.model) : await ensureStarterModel();
  if (values.toolcalls) return toolCalls(model);
  const whole = values.set === 'harbour' ? harbourTasks : libraryTasks;
  const set = {
    ...whole,
    tasks: whole.tasks.filter((_, index) => index % (values.every ?? EVERY) === 0),
  };
  const ours = await measure(model, set, Number(values.rescues ?? 0));
  const stock = await measure(model, set, Number(values.rescues ?? 0), STOCK);
  const raw = await rawGeneration(model);

  const pairs = ours.results.map((result, index) => ({
    ours: result,
    stock: stock.results[index],
  }));
  if (values.out)
    writeFileSync(values.out, pairs.map((pair) => `${JSON.stringify(pair)}\n`).join(''));
  const paired = Object.groupBy(
    pairs,
    ({ ours, stock }) =>
      [
        ['neither', 'stock only'],
        ['ours only', 'both'],
      ][+ours.met][+stock.met],
  );
  console.error(
    'Goals met:',
    Object.entries(paired)
      .map(([who, { length }]) => `${who} ${length}`)
      .join(', '),
  );

  const failed = ({ tasks, met }) => tasks - met;
  const violations = ours.tierViolations;
  return [
    fewer(`failed tasks, of ${ours.tasks} on ${set.name}`, 'tasks', failed(ours), failed(stock), 2),
    {
      name: 'tier violations',
      ours: violations,
      peer: stock.tierViolations,
      unit: 'turns',
      ratio: null,
      target: 'none',
      met: violations === 0,
    },
    fewer('whole tasks', 's', ours.seconds, stock.seconds, 2),
    fewer('launch to first token', 's', ours.launchSeconds, stock.launchSeconds, 3),
    {
      name: 'raw generation',
      ...raw,
      unit: 'tokens/s',
      ratio: raw.ours / raw.peer,
      target: 'within 5%',
      met: raw.ours >= 0.95 * raw.peer,
    },
  ];
}
