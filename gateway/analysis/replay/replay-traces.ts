import { isPending, type Action, type Step } from '../../contract/action.ts';
import { catalog } from '../../contract/catalog.ts';
import { SallyportError } from '../../contract/errors.ts';
import { isJsonObject, type JsonObject } from '../../contract/json.ts';
import type {
  CheckReport,
  Counterexample,
  Replay,
  TraceStep,
} from '../../contract/operations/analysis.ts';
import type { Policy } from '../../contract/policy.ts';
import { grantableClasses } from '../../formats/grantable.ts';
import { matchesOperation } from '../../kernel/policy/compile-policy.ts';
import { FACT } from '../world/facts.ts';
import { setStage, type Scratch } from './stage.ts';

export type OpenScratch = () => Promise<Scratch>;
type Stage = Awaited<ReturnType<typeof setStage>>;

/** A policy that was checked with a world may name tools that no real gate has. */
function overBuiltIns(policy: Policy): Policy {
  const systems = new Set<string>([...catalog.values()].map(({ system }) => system));
  const exists = (pattern: string) => [...catalog.keys()].some((n) => matchesOperation(pattern, n));
  const rules = policy.rules
    .map((rule) => ({
      ...rule,
      systems: rule.systems?.filter((system) => systems.has(system)),
      operations: rule.operations?.filter(exists),
    }))
    .filter((rule) => rule.systems?.length !== 0 && rule.operations?.length !== 0);
  return { ...policy, rules };
}

function withScratchPaths({ operation, input }: Step, file: string): Step {
  const changed: JsonObject = { ...input };
  for (const key of catalog.get(operation)?.paths ?? []) if (key in input) changed[key] = file;
  if (Array.isArray(input.steps)) {
    changed.steps = input.steps.map((step) =>
      isJsonObject(step) ? withScratchPaths(step as Step, file) : step,
    );
  }
  return { operation, input: changed };
}

function outcomeOf({ status, error, grant }: Action): string {
  if (status === 'executed') return grant ? 'It ran, under a pre-approval.' : 'It ran.';
  if (status === 'failed') return `It failed on the sample data: ${error?.message}`;
  return `It is ${status}.`;
}

async function replayStep(stage: Stage, call: Step, { rule, effects }: TraceStep) {
  if (catalog.get(call.operation)?.data) {
    await stage.setUntrusted(effects.includes('reads_untrusted'));
  }
  try {
    const action = await stage.asAgent(withScratchPaths(call, stage.importable));
    // The status alone would mislead: a call that was about to park can fail in its preview.
    const passed = (action.rule ?? `tier_${action.tier}`) === rule && !isPending(action.status);
    return { passed, outcome: outcomeOf(action) };
  } catch (error) {
    if (error instanceof SallyportError) return { passed: false, outcome: error.message };
    throw error;
  }
}

export async function replayTrace(
  { agent, from, steps }: Counterexample,
  policy: Policy,
  openScratch: OpenScratch,
): Promise<Replay> {
  const foreign = steps.find(({ call }) => !call || !catalog.has(call.operation));
  if (foreign) return { skipped: `${foreign.name} is not a built-in operation.` };
  if (steps.length === 0) return { skipped: 'It has no steps.' };
  if (from.includes(FACT.tainted)) return { skipped: 'It starts from a tainted session.' };
  const grantable = grantableClasses(catalog);
  const grants = agent.grants.filter(({ commitClass }) => grantable.includes(commitClass));
  const scratch = await openScratch();
  try {
    const stage = await setStage(scratch, overBuiltIns(policy), { ...agent, grants });
    const replayed = [];
    for (const step of steps) {
      if (step.call) replayed.push(await replayStep(stage, step.call, step));
    }
    return { confirmed: replayed.every(({ passed }) => passed), steps: replayed };
  } catch (error) {
    // The finding stands, whether or not it can be acted out.
    if (error instanceof SallyportError) return { skipped: error.message };
    throw error;
  } finally {
    await scratch.close();
  }
}

/** Makes each trace's calls, as a real agent, on a real gate in a workspace of its own. */
export async function replayTraces(report: CheckReport, policy: Policy, openScratch: OpenScratch) {
  for (const { trace } of report.invariants) {
    if (trace) trace.replay = await replayTrace(trace, policy, openScratch);
  }
  return report;
}
