import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { exclusively, OUT, ROOT } from '../setup/checkout.js';
import { runStep } from '../setup/child.js';

export const TARGETS = ['main', 'preload', 'renderer'] as const;
export type Target = (typeof TARGETS)[number];
export const CLI = path.join(OUT, 'main/cli.js');

const SHARED = ['gateway', 'scripts/build', 'electron.vite.config.ts', 'package-lock.json'];
const SOURCES: Record<Target, string[]> = {
  main: [...SHARED, 'models', 'electron'],
  preload: [...SHARED, 'electron'],
  renderer: [...SHARED, 'renderer'],
};

/** Builds those targets whose sources have changed since they were built. */
export async function ensureBuilt(targets: readonly Target[] = TARGETS): Promise<void> {
  if (outOfDate(targets).length === 0) return;
  await exclusively('build', async () => {
    // Taken before the build, so that an edit during it still counts as a change.
    const stale = outOfDate(targets);
    if (stale.length === 0) return;
    const bundler = path.join(import.meta.dirname, 'bundle.ts');
    await runStep(process.execPath, [bundler, ...stale.map(({ target }) => target)], { cwd: ROOT });
    for (const { target, stamp } of stale) fs.writeFileSync(stampFile(target), stamp);
  });
}

/** For shipping: an ordinary build keeps old chunks for processes that are still running. */
export async function buildAfresh(targets: readonly Target[] = TARGETS): Promise<void> {
  for (const target of targets) fs.rmSync(path.join(OUT, target), { recursive: true, force: true });
  await ensureBuilt(targets);
}

function outOfDate(targets: readonly Target[]): { target: Target; stamp: string }[] {
  return targets
    .map((target) => ({ target, stamp: hash('sha256', SOURCES[target].flatMap(list).join()) }))
    .filter(({ target, stamp }) => {
      const file = stampFile(target);
      return !fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== stamp;
    });
}

function stampFile(target: Target): string {
  return path.join(OUT, target, '.sources');
}

function list(source: string): string[] {
  const stats = fs.statSync(path.join(ROOT, source), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return [`${source} ${stats?.size} ${stats?.mtimeMs}`];
  return fs.readdirSync(path.join(ROOT, source)).flatMap((name) => list(path.join(source, name)));
}
