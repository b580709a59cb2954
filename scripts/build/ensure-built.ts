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
  if (outOfDate(targets).length > 0) await exclusively('build', () => bundle(outOfDate(targets)));
}

/** For shipping: an ordinary build keeps old chunks for processes that are still running. */
export function buildAfresh(targets: readonly Target[] = TARGETS): Promise<void> {
  return exclusively('build', () => bundle(targets, '--prune'));
}

async function bundle(targets: readonly Target[], ...flags: string[]): Promise<void> {
  if (targets.length === 0) return;
  // Taken before the build, so that an edit during it still counts as a change.
  const stamps = targets.map((target) => [stampFile(target), stampOf(target)] as const);
  const bundler = path.join(import.meta.dirname, 'bundle.ts');
  await runStep(process.execPath, [bundler, ...targets, ...flags], { cwd: ROOT });
  for (const [file, stamp] of stamps) fs.writeFileSync(file, stamp);
}

function outOfDate(targets: readonly Target[]): Target[] {
  return targets.filter((target) => {
    const file = stampFile(target);
    return !fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== stampOf(target);
  });
}

function stampOf(target: Target): string {
  return hash('sha256', SOURCES[target].flatMap(list).join());
}

function stampFile(target: Target): string {
  return path.join(OUT, target, '.sources');
}

function list(source: string): string[] {
  const stats = fs.statSync(path.join(ROOT, source), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return [`${source} ${stats?.size} ${stats?.mtimeMs}`];
  return fs.readdirSync(path.join(ROOT, source)).flatMap((name) => list(path.join(source, name)));
}
