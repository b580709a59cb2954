import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import path from 'node:path';
import { parsePublicKeys } from '../../gateway/verifier/trust.ts';
import { verifyEvidence } from '../../gateway/verifier/verify.ts';

/** Exports the whole log, and has the auditor's verifier check its hashes and its story. */
export async function verifiedLog(workspace, trust = {}) {
  const file = path.join(workspace.folder, `${randomUUID()}.jsonl`);
  await workspace.run('audit.export', { path: file });
  const keys = parsePublicKeys((await workspace.run('keys.export')).publicKey, 'the key');
  const report = await verifyEvidence(createReadStream(file), { keys, ...trust });
  assert(report.verified, JSON.stringify(report.checks.find(({ ok }) => !ok)));
  return report;
}
