// Bundles the targets named as arguments, and moves them into out/ while it may be in use.
import fs from 'node:fs';
import path from 'node:path';
import { resolveConfig } from 'electron-vite';
import { build } from 'vite';
import { DAY_MS } from '../../gateway/contract/limits.ts';
import { filesUnder } from '../../gateway/diagnostics/release-manifest.ts';
import { SAMPLE } from '../../gateway/transports/sample-knowledgebase.ts';
import { OUT } from '../setup/checkout.js';
import { TARGETS } from './ensure-built.ts';
import { buildOfflineVerifier } from './offline-verifier.ts';

/** A process that started on an older build still loads that build's chunks when it needs them. */
const KEEP_OLD_CHUNKS_MS = process.argv.includes('--prune') ? 0 : DAY_MS;
const HASHED_NAME = /-[\w-]{8}\.\w+$/;

function publish(from: string, to: string): void {
  const files = filesUnder(from);
  const chunks = files.filter((file) => HASHED_NAME.test(file));
  // Chunks first, so that an entry never names one that is not there yet.
  for (const file of new Set([...chunks, ...files])) {
    fs.mkdirSync(path.dirname(path.join(to, file)), { recursive: true });
    fs.renameSync(path.join(from, file), path.join(to, file));
  }
  for (const file of filesUnder(to).filter((name) => !files.includes(name))) {
    const ageMs = Date.now() - fs.statSync(path.join(to, file)).mtimeMs;
    if (!HASHED_NAME.test(file) || ageMs > KEEP_OLD_CHUNKS_MS) fs.rmSync(path.join(to, file));
  }
}

const scratch = fs.mkdtempSync(path.join(OUT, '.building-'));
try {
  const { config } = await resolveConfig(
    { logLevel: 'error', build: { outDir: scratch, license: { fileName: 'licences.json' } } },
    'build',
    'production',
  );
  for (const target of TARGETS.filter((name) => process.argv.includes(name))) {
    const built = path.join(scratch, target);
    await build(config?.[target]);
    if (target === 'main')
      fs.cpSync(SAMPLE.folder, path.join(built, 'sample'), { recursive: true });
    if (target === 'renderer') await buildOfflineVerifier(built);
    publish(built, path.join(OUT, target));
  }
} finally {
  fs.rmSync(scratch, { recursive: true });
}
