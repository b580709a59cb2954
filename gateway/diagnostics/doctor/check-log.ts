import { judged, type Finding } from '../../contract/acceptance.ts';
import { counted } from '../../formats/wording.ts';
import type { Chunks } from '../../verifier/evidence-text.ts';
import { verdictOf } from '../../verifier/report-words.ts';
import { verifyEvidence } from '../../verifier/verify.ts';

/** As an auditor would check it, but by the workspace's own key and with no book. */
export async function checkLog(log: Chunks, fingerprint: string): Promise<Finding> {
  const report = await verifyEvidence(log, { keys: [{ fingerprint }], acceptForks: true });
  if (!report.verified) return judged(false, verdictOf(report));
  const { size: events = 0, forks = [], checks } = report;
  const restores = forks.length > 0 ? ` It declares ${counted(forks.length, 'restore')}.` : '';
  const detail = `The log's ${events} events passed the verifier's ${checks.length} checks.`;
  return judged(true, detail + restores, { events });
}
