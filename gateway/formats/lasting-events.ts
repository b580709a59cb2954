import type { EventType } from '../contract/event.ts';

const LASTING: ReadonlySet<EventType> = new Set<EventType>([
  'workspace.created',
  'user.set',
  'user.passphrase_changed',
  'recovery.used',
  'policy.set',
  'catalog.set',
  'locks.set',
  'connector.added',
  'connector.removed',
  'tool.reviewed',
  'tool.suspended',
  'tool.withdrawn',
  'publisher.trusted',
  'publisher.revoked',
  'extension.installed',
  'extension.revoked',
  'extension.removed',
  'key.rotated',
  'epoch.opened',
  'log.exported',
  'log.pruned',
]);

/** Identity, policy, catalog, key and retention events never expire, and are in every export. */
export function isLasting(type: EventType): boolean {
  return LASTING.has(type);
}
