import type { Report } from '../../verifier/report.ts';
import { exposureFacts, sessionFacts, verdictOf } from '../../verifier/report-words.ts';
import { indent, inline } from './output.ts';
import { aligned } from './table.ts';

function section(title: string, rows: string[][]): string[] {
  const lines = aligned(rows.map((cells) => cells.map(inline)));
  return rows.length > 0 ? [`${title}\n${indent(lines)}`] : [];
}

/** A verification report for the terminal. */
export function reportText(report: Report): string {
  const { verified, checks, session, exposure = session, notes = [] } = report;
  const checkLines = checks.map(
    ({ ok, title, detail }) => `${ok ? 'ok    ' : 'FAILED'}  ${title}. ${inline(detail)}`,
  );
  return [
    checkLines.join('\n'),
    ...section('Session', session ? sessionFacts(session) : []),
    ...section('What agents saw and did', exposure ? exposureFacts(exposure) : []),
    ...section(
      'Worth asking about',
      notes.map((note) => [note]),
    ),
    `${verified ? 'Verified.' : 'Not verified.'} ${inline(verdictOf(report))}`,
  ].join('\n\n');
}
