import { checkPolicy } from '../analysis/check-policy.ts';
import { importMcp } from '../analysis/importers/import-mcp.ts';
import { importGitHubScopes, importSlackScopes } from '../analysis/importers/import-scopes.ts';
import { importWorkflows } from '../analysis/importers/import-workflows.ts';
import { readPolicy } from '../analysis/read-policy.ts';
import { replayTraces } from '../analysis/replay/replay-traces.ts';
import { readWorld } from '../analysis/world/read-world.ts';
import type { TextFile } from '../analysis/world/yaml-file.ts';
import { catalog } from '../contract/catalog.ts';
import type { Policy } from '../contract/policy.ts';

export { worldText } from '../analysis/importers/imported.ts';
export type { TextFile };

/** Each with the name that it gives its system, unless it is told another. */
export const IMPORTERS = {
  workflows: { run: importWorkflows, system: 'github' },
  'github-scopes': { run: importGitHubScopes, system: 'github' },
  'slack-scopes': { run: importSlackScopes, system: 'slack' },
  mcp: { run: importMcp, system: 'mcp' },
};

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
