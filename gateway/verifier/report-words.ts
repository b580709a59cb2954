import { acceptanceVerdict } from '../formats/describe-acceptance.ts';
import { describeActor, describeEvent, inWords } from '../formats/describe-event.ts';
import { nameIn, type Exposure } from '../formats/exposure.ts';
import { counted } from '../formats/wording.ts';
import type { Report } from './report.ts';

// The words that the CLI, the screen and the PDF share.

export type Fact = [label: string, value: string];

export function verdictOf({ verified, kind, checks, unwitnessed, acceptance }: Report): string {
  if (!verified) return checks.find(({ ok }) => !ok)?.detail ?? '';
  const caveats = checks.flatMap(({ caveat }) => caveat ?? []);
  if (acceptance)
    return ['This report is genuine.', acceptanceVerdict(acceptance), ...caveats].join(' ');
  const intact = [`This ${kind} passed all ${checks.length} checks.`, ...caveats].join(' ');
  if (!unwitnessed) return intact;
  const range = `Events ${unwitnessed.from} to ${unwitnessed.to - 1} are not yet witnessed`;
  return `${intact} ${range}: for those you have only the word of the workspace's key.`;
}

function present(facts: Record<string, string | undefined>): Fact[] {
  return Object.entries(facts).filter((fact): fact is Fact => !!fact[1]);
}

export function sessionFacts(session: NonNullable<Report['session']>): Fact[] {
  const { model } = session;
  return present({
    Session: session.id,
    Owner: session.owner?.name,
    Knowledgebase: session.kb,
    Model: model && `${model.name} (SHA-256 ${model.sha256})`,
    'Outside client': session.kind === 'key' ? (session.client ?? 'not named') : undefined,
    Scopes: session.scopes?.join(', '),
    Continues: session.continues,
    Opened: session.openedAt,
    Closed: session.closedAt ?? 'not yet, when this was exported',
    'Saw untrusted text': session.tainted ? 'yes' : 'no',
  });
}

export function exposureFacts({ calls, releases, ...exposure }: Exposure): Fact[] {
  const outcomes = Object.entries(exposure.outcomes);
  const amounts = [
    counted(releases.rows, 'row'),
    counted(releases.passages, 'passage'),
    counted(releases.bytes, 'byte'),
  ];
  return present({
    Calls: `${calls.allow} allowed, ${calls.needs_approval} sent for approval, ${calls.deny} denied`,
    Approvals: String(exposure.approvals),
    Outcomes: outcomes.map(([status, count]) => `${count} ${inWords(status)}`).join(', '),
    Shown: `${counted(releases.count, 'release')}: ${amounts.join(', ')}`,
    Sources: exposure.sources.map(({ name }) => name).join(', ') || 'none',
    Types: exposure.types.join(', '),
    Fields: exposure.fields.join(', '),
    Masked: exposure.masked.join(', '),
    'Kept back': `${counted(releases.withheld, 'item')} withheld, ${releases.redactions} redacted`,
  });
}

/** One row for each event: its position, its time, who acted, and what they did. */
export function timelineRows({ timeline = [], users = {} }: Report): string[][] {
  return timeline.map((shown) => {
    const { seq, at, actor } = shown.event;
    const card = nameIn(shown.manifest, 'description');
    const what = describeEvent(shown) + (card ? `: ${card}` : '');
    return [String(seq), at, describeActor(actor, users), what];
  });
}

export function omittedNote({ omitted }: Report): string | undefined {
  return omitted
    ? `${counted(omitted, 'earlier event was', 'earlier events were')} checked too.`
    : undefined;
}
