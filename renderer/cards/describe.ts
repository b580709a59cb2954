import type { Action } from '../../gateway/contract/action.ts';
import { catalog, type OperationName } from '../../gateway/contract/catalog.ts';
import { isJsonObject, type Json } from '../../gateway/contract/json.ts';

/** What each draft does, and to what. Its result names the thing. */
const DRAFTS = new Map<string, [verb: string, thing: string]>([
  ['branch.create', ['Start', 'branch']],
  ['branch.discard', ['Discard', 'branch']],
  ['monitor.save', ['Save', 'monitor']],
  ['monitor.delete', ['Delete', 'monitor']],
  ['dashboard.save', ['Save', 'dashboard']],
  ['dashboard.delete', ['Delete', 'dashboard']],
  ['workflow.save', ['Save', 'workflow']],
  ['workflow.delete', ['Delete', 'workflow']],
] satisfies [OperationName, [string, string]][]);

const UNNAMED = new Map<string, string>([
  ['ontology.correct', 'Make a correction'],
  ['source.import', 'Import files'],
  ['workflow.run', 'Run a workflow'],
  ['plan.submit', 'Make several changes'],
] satisfies [OperationName, string][]);

function appliedIn(result: Json | undefined): string[] {
  if (!isJsonObject(result)) return [];
  if (Array.isArray(result.results)) return result.results.flatMap(appliedIn);
  const applied = Array.isArray(result.applied) ? result.applied : [];
  return applied.filter((line) => typeof line === 'string');
}

/** A draft had no card, and so no description. What it did, or else what it is, stands in. */
export function titleOf({ manifest, operation, result, kb }: Action): string {
  if (manifest) return manifest.description;
  const applied = appliedIn(result);
  if (applied.length > 0) return applied.join('; ');
  const [verb, thing] = DRAFTS.get(operation) ?? [];
  const name = result?.name ?? result?.branch;
  if (verb && typeof name === 'string') return `${verb} the ${thing} "${name}"`;
  // Someone else's result is not shown, and a call that has not run has none.
  const where = kb === undefined ? '' : ` in ${kb}`;
  const unnamed = verb ? `${verb} a ${thing}` : UNNAMED.get(operation);
  return unnamed ? `${unnamed}${where}` : (catalog.get(operation)?.summary ?? operation);
}

export function askerOf({ session, owner, requester }: Action): string {
  return session ? `${owner ?? 'Someone'}’s agent` : (requester ?? 'Someone');
}

export function isReversible({ manifest, operation }: Action): boolean {
  return manifest?.reversible ?? catalog.get(operation)?.reversible ?? false;
}

export function branchOf({ result }: Action): string | undefined {
  return typeof result?.branch === 'string' ? result.branch : undefined;
}
