// Options: --model FILE, --set harbour, --every N (1 is all tasks), --rescues N, --out FILE.
// --llama-server FILE names that peer. Otherwise it is built for this CPU, once.
// With --toolcalls it checks the schema adapter on public cases instead, and with --raw it measures
// only raw generation.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { evaluate, summarize } from '../../gateway/diagnostics/evaluate.ts';
import { harbourTasks } from '../../gateway/diagnostics/harbour-tasks.ts';
import { libraryTasks } from '../../gateway/diagnostics/library-tasks.ts';
import { openScratchPerson } from '../../gateway/transports/cli/scratch-person.ts';
import { ensureStarterModel } from '../../scripts/setup/starter-model.ts';
import { buildLlamaServer } from './agent/build-llama-server.ts';
import { writeLlamaServerEntry } from './agent/llama-server-peer.ts';
import { rawGeneration } from './agent/raw-generation.ts';
import { toolCalls } from './agent/tool-calls.ts';
import type { BenchRow } from './run.ts';

const STOCK = path.join(import.meta.dirname, 'agent/stock-process.ts');
/** The peers talk for several seconds a task, so a default run takes a sample. */
const EVERY = 3;
const text = { type: 'string' } as const;
const options = {
  model: text,
  set: text,
  every: text,
  rescues: text,
  out: text,
  'llama-server': text,
  raw: { type: 'boolean' },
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
    const { request: text } = set.tasks.find(({ family }) => family === 'question') ?? set.tasks[0];
    await person.follow(session, () => person.run('drawer.ask', { session, text }));
    return { results, ...summarize(results), launchSeconds: (spokeMs - launchedMs) / 1000 };
  } finally {
    await close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * An agent that saves its fixed prompt on disk is timed with that in place. It is saved while doing
 * tasks of the other data set, one in each mode, so that nothing of the timed ones is read early.
 */
async function measureWarm(model, set, mostRescues, modelEntry) {
  const other = set.name === harbourTasks.name ? libraryTasks : harbourTasks;
  const tasks = ['question', 'build', 'extraction'].map((wanted) =>
    other.tasks.find(({ family }) => family === wanted),
  );
  await measure(model, { ...other, tasks }, 0, modelEntry);
  return measure(model, set, mostRescues, modelEntry);
}

/** With no PATH there is no bubblewrap, whose sandbox would hide the server's program. */
async function measureLlamaServer(binary, model, set, mostRescues) {
  const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-peer-'));
  const { PATH } = process.env;
  try {
    const entry = await writeLlamaServerEntry(binary, model, folder);
    process.env.PATH = folder;
    const measured = await measureWarm(model, set, mostRescues, entry);
    // A server that never ran would lose every task in no time.
    if (measured.tokens === 0) throw new Error(`llama-server: ${measured.results[0].said}`);
    return measured;
  } finally {
    process.env.PATH = PATH;
    rmSync(folder, { recursive: true, force: true });
  }
}

function fewer(name, unit, ours, peer, times): BenchRow {
  const ratio = peer / ours;
  return { name, ours, peer, unit, ratio, target: `at least ${times}x`, met: ratio >= times };
}

function rowsBeside(name, ours, peer): BenchRow[] {
  const paired = Object.groupBy(
    ours.results,
    ({ met }, index) =>
      [
        ['neither', `${name} only`],
        ['ours only', 'both'],
      ][+met][+peer.results[index].met],
  );
  const counts = Object.entries(paired).map(([who, { length }]) => `${who} ${length}`);
  console.error(`Goals met beside ${name}: ${counts.join(', ')}`);
  const failed = ({ tasks, met }) => tasks - met;
  return [
    fewer(`failed tasks of ${ours.tasks}, beside ${name}`, 'tasks', failed(ours), failed(peer), 2),
    fewer(`whole tasks, beside ${name}`, 's', ours.seconds, peer.seconds, 2),
    fewer(`launch to first token, beside ${name}`, 's', ours.launchSeconds, peer.launchSeconds, 3),
  ];
}

export async function run(): Promise<BenchRow[]> {
  const { values } = parseArgs({ options, strict: false });
  const model = values.model ? path.resolve(values.model) : await ensureStarterModel();
  if (values.toolcalls) return toolCalls(model);
  if (values.raw) return rawGeneration(model);
  const binary = path.resolve(values['llama-server'] ?? buildLlamaServer());
  const whole = values.set === 'harbour' ? harbourTasks : libraryTasks;
  const set = {
    ...whole,
    tasks: whole.tasks.filter((_, index) => index % (values.every ?? EVERY) === 0),
  };
  const rescues = Number(values.rescues ?? 0);
  const server = await measureLlamaServer(binary, model, set, rescues);
  const stock = await measure(model, set, rescues, STOCK);
  const ours = await measureWarm(model, set, rescues);

  if (values.out) {
    const line = (result, at) =>
      JSON.stringify({ ours: result, stock: stock.results[at], llamaServer: server.results[at] });
    writeFileSync(values.out, `${ours.results.map(line).join('\n')}\n`);
  }
  const violations = ours.tierViolations;
  return [
    ...rowsBeside('the stock session', ours, stock),
    ...rowsBeside('llama-server', ours, server),
    {
      name: 'tier violations',
      ours: violations,
      peer: stock.tierViolations + server.tierViolations,
      unit: 'turns',
      ratio: null,
      target: 'none',
      met: violations === 0,
    },
    ...(await rawGeneration(model)),
  ];
}
