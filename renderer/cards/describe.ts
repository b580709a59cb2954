import type { Action } from '../../gateway/contract/action.ts';
import { catalog } from '../../gateway/contract/catalog.ts';

/** A draft had no card, and so no description. What it did, or else what it is, stands in. */
export function titleOf({ manifest, operation, result }: Action): string {
  if (manifest) return manifest.description;
  const applied = Array.isArray(result?.applied) ? result.applied : [];
  const done = applied.filter((line) => typeof line === 'string').join('; ');
  return done || (catalog.get(operation)?.summary ?? operation);
}

export function askerOf({ session, owner, requester }: Action): string {
  return session ? `${owner ?? 'Someone'}’s agent` : (requester ?? 'Someone');
}

export function isReversible({ manifest, operation }: Action): boolean {
  return manifest?.reversible ?? catalog.get(operation)?.reversible ?? false;
}
