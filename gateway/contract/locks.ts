import { z } from 'zod';
import { SallyportError } from './errors.ts';
import type { Operation } from './operation.ts';

/** What a machine's administrator can lock off. A lock only ever takes power away. */
export const LOCK_LABELS = {
  selfApproval: 'Self-approval',
  listener: 'The HTTP listener',
  extensions: 'The use of extensions and connectors',
  agent: 'The local agent',
  outsideAgents: 'The use of keys by outside agents',
} as const;

export type LockName = keyof typeof LOCK_LABELS;
export const lockName = z.enum(Object.keys(LOCK_LABELS) as LockName[]);

/** Each lock that is on, with its source: a file's path, or a variable's name. */
export const locks = z.partialRecord(lockName, z.string());
export type Locks = z.infer<typeof locks>;

/** What would switch a locked thing on. Taking one away stays possible. */
export const LOCKED_OPERATIONS: ReadonlyMap<string, LockName> = new Map([
  ['agent.enable', 'agent'],
  ['listener.enable', 'listener'],
  ['session.open', 'outsideAgents'],
  ['key.create', 'outsideAgents'],
  ['connector.add', 'extensions'],
  ['connector.add_service', 'extensions'],
  ['connector.inspect', 'extensions'],
  ['connector.review', 'extensions'],
  ['publisher.trust', 'extensions'],
  ['extension.install', 'extensions'],
]);

export function lockOver(name: string, { outside }: Operation): LockName | undefined {
  return outside ? 'extensions' : LOCKED_OPERATIONS.get(name);
}

export function lockedMessage(held: Locks, name: LockName | undefined): string | undefined {
  const source = name && held[name];
  return source && `${LOCK_LABELS[name]} is locked off on this machine by ${source}.`;
}

export function checkUnlocked(held: Locks, name: LockName): void {
  const message = lockedMessage(held, name);
  if (message) throw new SallyportError('denied', message);
}
