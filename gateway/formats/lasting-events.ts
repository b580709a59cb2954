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
  'register.exported',
  'log.exported',
  'acceptance.signed',
  'log.pruned',
]);

/** Identity, policy, catalog, key, export and retention events never expire, and are in every export. */
export function isLasting(type: EventType): boolean {
  return LASTING.has(type);
}
