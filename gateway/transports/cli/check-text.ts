import type {
  CheckReport,
  Counterexample,
  InvariantFinding,
  PolicyReview,
} from '../../contract/operations/analysis.ts';
import {
  describeFinding,
  describeHistory,
  describeNotReplayed,
  describeOpening,
  describePassage,
  describeReplay,
  describeSearch,
  EFFECT_NAMES,
  RESULT_NAMES,
  STANDING_NAMES,
} from '../../formats/describe-check.ts';
import { indent, inline } from './output.ts';

export function listText(title: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  return [`${title}\n${indent(lines.map(inline).join('\n'))}`];
}

function traceText({ agent, steps, replay }: Counterexample): string[] {
  const lines = steps.flatMap((step, at) => {
    const { name, call, effects } = step;
    const what = [describePassage(step), ...effects.map((effect) => EFFECT_NAMES[effect])];
    const replayed = replay && 'steps' in replay ? replay.steps[at] : undefined;
    return [
      `${at + 1}. ${inline(name)}: ${what.join('; ')}`,
      ...(call ? [`   ${inline(call.operation)} ${inline(call.input)}`] : []),
      ...(replayed ? [`   Replayed: ${inline(replayed.outcome)}`] : []),
    ];
  });
  return [
    `As ${inline(agent.name)}, on the knowledgebase ${inline(agent.kb)}:`,
    ...lines,
    ...(replay ? [inline(describeReplay(replay))] : []),
  ];
}

function findingText(finding: InvariantFinding): string {
  const lines = [describeFinding(finding), ...(finding.trace ? traceText(finding.trace) : [])];
  const title = `${RESULT_NAMES[finding.result]}: ${inline(finding.invariant)}`;
  return `${title}\n${indent(lines.join('\n'))}`;
}

export function checkText(report: CheckReport): string {
  return [
    report.invariants.map(findingText).join('\n'),
    ...listText('Undeclared, or not searched:', report.gaps),
    ...listText('Notes:', report.notes),
    `${describeSearch(report)}\nResult: ${RESULT_NAMES[report.result].toLowerCase()}.`,
  ].join('\n\n');
}

/** What the checker puts on a card. */
export function reviewText({ check, newlyPossible, history }: PolicyReview): string {
  const change = ({ before, after }: Record<'before' | 'after', keyof typeof STANDING_NAMES>) =>
    `${STANDING_NAMES[before]} → ${STANDING_NAMES[after]}`;
  const opened = (newlyPossible?.calls ?? []).map((opening) =>
    `${opening.operation}: ${change(opening)} ${describeOpening(opening)}`.trim(),
  );
  const redecided = (history?.calls ?? []).map(
    (call) => `${call.at} ${call.action} ${call.operation}: ${change(call)}`,
  );
  return [
    checkText(check),
    ...listText(`Newly possible for agents (${newlyPossible?.total} in all):`, opened),
    newlyPossible?.total === 0 && 'Nothing becomes newly possible for agents.',
    history && [describeHistory(history), ...redecided.map(indent)].join('\n'),
    history && describeNotReplayed(history),
  ]
    .filter(Boolean)
    .join('\n\n');
}
