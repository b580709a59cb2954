import { checkPolicy } from '../analysis/check-policy.ts';
import { readPolicy } from '../analysis/read-policy.ts';
import { replayTraces } from '../analysis/replay/replay-traces.ts';
import { readWorld } from '../analysis/world/read-world.ts';
import type { TextFile } from '../analysis/world/yaml-file.ts';
import { catalog } from '../contract/catalog.ts';
import type { Policy } from '../contract/policy.ts';

export { IMPORTERS } from '../analysis/importers/import-world.ts';
export { worldText } from '../analysis/importers/imported.ts';
export type { TextFile };

export interface FileCheck {
  policy: Policy;
  /** Changes to that policy, as `policy.set` takes them. */
  changes?: TextFile;
  worlds: TextFile[];
  depth?: number;
  replay?: boolean;
}

/** Needs no workspace, and runs on the calling thread. */
export async function checkFiles({ changes, worlds, depth, replay, ...given }: FileCheck) {
  const policy = changes ? readPolicy(changes, given.policy) : given.policy;
  const report = checkPolicy({ catalog, policy, world: readWorld(worlds), depth });
  if (!replay) return report;
  const { openScratch } = await import('./scratch-workspace.ts');
  return replayTraces(report, policy, () => openScratch({}));
}
