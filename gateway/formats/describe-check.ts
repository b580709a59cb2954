import type {
  CheckReport,
  CheckResult,
  HistoryComparison,
  InvariantFinding,
  Opening,
  PolicyReview,
  Replay,
  Standing,
  TraceStep,
} from '../contract/operations/analysis.ts';
import type { Effect } from '../contract/world.ts';
import { counted } from './wording.ts';

export const RESULT_NAMES: Record<CheckResult, string> = {
  holds: 'Holds',
  holds_to_depth: 'Holds to depth',
  incomplete: 'Incomplete',
  violated: 'Violated',
};

export const STANDING_NAMES: Record<Standing, string> = {
  denied: 'denied',
  needs_approval: 'waits for a person',
  pre_approvable: 'runs if pre-approved',
  runs: 'runs',
};

export const EFFECT_NAMES: Record<Effect, string> = {
  reads_restricted: 'reads restricted data',
  reads_untrusted: 'reads untrusted text',
  writes_draft: 'writes a draft',
  changes_live: 'changes what is live',
  writes_outside: 'writes outside',
  widens_rights: 'widens rights',
};

export function describeFinding({ trace, depth, stopped, result }: InvariantFinding): string {
  if (trace?.steps.length === 0) return 'It is broken from the start.';
  if (trace) return `${counted(trace.steps.length, 'step')} can break it, with no card.`;
  const scope = result === 'incomplete' && !stopped ? ' declared' : '';
  if (depth === undefined) return `No sequence of${scope} calls, of any length, breaks it.`;
  const found = `No sequence of up to ${counted(depth, `${scope} step`.trim())} breaks it.`;
  return `${found} ${stopped ? 'The search stopped at its bound.' : 'Longer ones were not tried.'}`;
}

export function describeSearch({ searched }: CheckReport): string {
  const { operations, inputs, agents, depth, states } = searched;
  const what = `${counted(operations, 'operation')} with ${counted(inputs, 'representative input')}`;
  const how = `${counted(agents, 'kind')} of agent, to depth ${depth}`;
  return `Searched ${what}, for ${how}: ${counted(states, 'state')}.`;
}

/** Why a step needed no card. */
export function describePassage({ call, rule }: TraceStep): string {
  if (!call) return 'happens by itself';
  return rule === 'pre_approval' ? 'pre-approved' : `runs at ${rule?.replace('_', ' ')}`;
}

export function describeReplay(replay: Replay): string {
  if ('skipped' in replay) return `Not replayed. ${replay.skipped}`;
  if (replay.confirmed) return 'A real gate, in a scratch workspace, let every step through.';
  return 'A real gate, in a scratch workspace, decided a step differently.';
}

export function describeOpening({ example, tainted, objects }: Opening): string {
  const parts = [
    Object.keys(example).length > 0 && `such as ${JSON.stringify(example)}`,
    objects !== undefined && `touching ${counted(objects, 'object')}`,
    tainted && 'after untrusted text',
  ];
  return parts.filter(Boolean).join(', ');
}

export function describeHistory({ compared, different }: HistoryComparison): string {
  const how = different === 0 ? 'none' : different.toLocaleString('en');
  return `Of ${counted(compared, 'recent call')}, ${how} would be decided differently.`;
}

export function describeNotReplayed({ notReplayed }: HistoryComparison): string | undefined {
  if (notReplayed.length === 0) return undefined;
  const list = notReplayed.map(({ operation, calls }) => `${calls} of ${operation}`).join(', ');
  return `These calls could not be decided again, as their inputs are not kept: ${list}.`;
}

/** Only what an approver should not miss. */
export function reviewWarnings({ check, newlyPossible, history }: PolicyReview): string[] {
  const broken = check.invariants.filter(({ trace }) => trace);
  const isIncomplete = check.gaps.length > 0 || check.invariants.some(({ stopped }) => stopped);
  const opened = newlyPossible?.total ?? 0;
  return [
    ...broken.map((one) => `"${one.invariant}" does not hold. ${describeFinding(one)}`),
    ...(isIncomplete ? ['The check is incomplete, so it does not show that this is safe.'] : []),
    ...(opened > 0 ? [`Agents will find ${counted(opened, 'kind')} of call easier to make.`] : []),
    ...(newlyPossible?.partial
      ? ['More may become possible: not every kind of call was compared.']
      : []),
    ...(history?.different ? [describeHistory(history)] : []),
  ];
}
