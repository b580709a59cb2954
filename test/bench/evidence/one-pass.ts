// One verification in a process of its own, so that its peak memory is its own.
import assert from 'node:assert/strict';
import { readTrust, verifyFile } from '../../../gateway/transports/cli/verify-file.ts';

async function ours(integrityOnly, file, fingerprint) {
  const trust = await readTrust({ fingerprint });
  return async () => {
    const report = await verifyFile(file, trust, { integrityOnly });
    assert(report.verified, JSON.stringify(report.checks.at(-1)));
    return report.size;
  };
}

async function peer(entries) {
  const { AuditLogger } = await import('@microsoft/agent-governance-sdk');
  const logger = new AuditLogger({ maxEntries: entries });
  for (let n = 0; n < entries; n += 1) {
    logger.log({
      agentId: `did:agentmesh:agent-${n % 1000}`,
      action: 'ontology.query',
      decision: 'allow',
    });
  }
  return () => {
    assert(logger.verify());
    return logger.length;
  };
}

const [pass, ...rest] = process.argv.slice(2);
const verify = await (pass === 'peer'
  ? peer(Number(rest[0]))
  : ours(pass === 'integrity', ...rest));
const startMs = performance.now();
const entries = await verify();
const perSecond = entries / ((performance.now() - startMs) / 1000);
console.log(JSON.stringify({ perSecond, peakMb: process.resourceUsage().maxRSS / 1024 }));
