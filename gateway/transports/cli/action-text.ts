import type { Action, DiffEntry, Manifest, Step } from '../../contract/action.ts';
import { reviewDetail } from '../../contract/operations/analysis.ts';
import { reviewText } from './check-text.ts';
import { importText } from './import-text.ts';
import { indent, inline } from './output.ts';
import { aligned, outline } from './table.ts';

export function callText({ operation, input }: Step): string {
  return `${inline(operation)} ${inline(input)}`;
}

function change(before: unknown, after: unknown): string {
  const side = (value: unknown) => (value === null ? '(none)' : inline(value));
  return `${side(before)} → ${side(after)}`;
}

function diffText({ subject, before, after, samples = [] }: DiffEntry): string[] {
  return [
    `${inline(subject)}: ${change(before, after)}`,
    ...samples.map((row) => indent(`${inline(row.object)}: ${change(row.before, row.after)}`)),
  ];
}

/** Everything that an approver signs. Nothing on a card is shortened. */
function cardText(manifest: Manifest, digest: string | undefined): string {
  const { diff, touches, detail } = manifest.preview;
  const facts: [string, string[]][] = [
    ['Asked by', [inline(manifest.requester)]],
    ['Their reason', manifest.reason ? [inline(manifest.reason)] : []],
    ['Exact call', [callText(manifest.call)]],
    ['Steps', (manifest.steps ?? []).map(callText)],
    ['Changes', diff.flatMap(diffText)],
    ['Objects', touches.objects ? [String(touches.objects)] : []],
    ['Monitors', touches.monitors.map(inline)],
    ['Dashboards', touches.dashboards.map(inline)],
    ['Warnings', manifest.warnings.map(inline)],
    ['Undo', [manifest.reversible ? 'possible' : 'not possible']],
    ['Expires', [manifest.expiresAt]],
    ['Digest', digest ? [digest] : []],
  ];
  const lines = facts.flatMap(([label, values]) =>
    values.map((value, at) => [at === 0 ? label : '', value]),
  );
  const review = reviewDetail.safeParse(detail).data?.review;
  const parts = [
    inline(manifest.description),
    importText(detail),
    aligned(lines),
    review && reviewText(review),
  ];
  return parts.filter(Boolean).join('\n\n');
}

export function actionText(action: Action): string {
  const { id, operation, manifest, result, error } = action;
  const status = action.dryRun ? 'dry run, nothing changed' : action.status.replaceAll('_', ' ');
  const showCard = action.dryRun || action.status === 'awaiting_approval';
  const parts = [
    manifest && (showCard ? cardText(manifest, action.digest) : inline(manifest.description)),
    error && `${error.code}: ${inline(error.message)}`,
    result && resultText(action),
  ];
  const body = parts.filter(Boolean).join('\n\n');
  return `${inline(operation)}: ${status} (${id})${body && `\n${indent(body)}`}`;
}

function resultText({ operation, result }: Action): string {
  if (operation !== 'approval.list' && operation !== 'action.list') return outline(result);
  const actions = result?.actions as Action[];
  return actions.map(actionText).join('\n\n') || 'There are none.';
}

/** The commands that decide a parked card. */
export function howToDecide({ id, digest }: Action): string {
  return [
    'Nothing has changed yet. To decide it:',
    `  sallyport call approval.approve --user NAME --input '${JSON.stringify({ id, digest })}'`,
    `  sallyport call approval.reject --user NAME --input '${JSON.stringify({ id })}'`,
  ].join('\n');
}
