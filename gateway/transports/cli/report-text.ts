import type { Acceptance } from '../../contract/acceptance.ts';
import { findingRows, machineFacts } from '../../formats/describe-acceptance.ts';
import type { Report } from '../../verifier/report.ts';
import {
  exposureFacts,
  sessionFacts,
  timelineRows,
  verdictOf,
} from '../../verifier/report-words.ts';
import { indent, inline } from './output.ts';
import { aligned } from './table.ts';

function section(title: string, rows: string[][]): string[] {
  const lines = aligned(rows.map((cells) => cells.map(inline)));
  return rows.length > 0 ? [`${title}\n${indent(lines)}`] : [];
}

export function acceptanceText(acceptance: Acceptance): string {
  const findings = section('What the doctor found', findingRows(acceptance));
  return [...section('The machine', machineFacts(acceptance)), ...findings].join('\n\n');
}

/** A verification report for the terminal. */
export function reportText(report: Report, { timeline = false } = {}): string {
  const { verified, checks } = report;
  // What an unverified file says is not repeated, lest it be taken for fact.
  const { session, exposure = session, notes = [] }: Partial<Report> = verified ? report : {};
  const checkLines = checks.map(
    ({ ok, title, detail }) => `${ok ? 'ok    ' : 'FAILED'}  ${title}. ${inline(detail)}`,
  );
  return [
    checkLines.join('\n'),
    ...(verified && report.acceptance ? [acceptanceText(report.acceptance)] : []),
    ...section('Session', session ? sessionFacts(session) : []),
    ...section('What agents saw and did', exposure ? exposureFacts(exposure) : []),
    ...section(
      'Worth asking about',
      notes.map((note) => [note]),
    ),
    ...section('Timeline', verified && timeline ? timelineRows(report) : []),
    `${verified ? 'Verified.' : 'Not verified.'} ${inline(verdictOf(report))}`,
  ].join('\n\n');
}
