// One verification in a process of its own, so that its peak memory is its own.
import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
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

/** The floor: it reads the file and makes each line's two hashes, and checks nothing. */
function floor(file) {
  const node = Buffer.alloc(65);
  return async () => {
    let lines = 0;
    for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) {
      for (let start = 0, end; (end = chunk.indexOf(10, start)) >= 0; start = end + 1) {
        const line = new Uint8Array(chunk.buffer, chunk.byteOffset + start, end - start);
        node.write(hash('sha256', line, 'latin1'), 1, 'latin1');
        hash('sha256', node, 'latin1');
        lines += 1;
      }
    }
    return lines;
  };
}

const PASSES = {
  peer: (entries) => peer(Number(entries)),
  floor,
  integrity: (...args) => ours(true, ...args),
  full: (...args) => ours(false, ...args),
};
const [pass, ...rest] = process.argv.slice(2);
const verify = await PASSES[pass](...rest);
const startMs = performance.now();
const entries = await verify();
const perSecond = entries / ((performance.now() - startMs) / 1000);
console.log(JSON.stringify({ perSecond, peakMb: process.resourceUsage().maxRSS / 1024 }));
