import type { KeyObject } from 'node:crypto';
import type { Database } from 'better-sqlite3';
import type { Person } from '../contract/handlers.ts';
import type { AuditLog } from './audit-log.ts';

/** What the kernel lends to the evidence. */
export interface LedgerAccess {
  db: Database;
  log: AuditLog;
  /** The group commit. No transaction is open between commits. */
  commit: <T>(work: () => T) => Promise<T>;
  /** Empty until the workspace is founded, so it is read at each use. */
  readonly workspaceId: string;
  now: () => number;
  keys: () => { signingKey: KeyObject; registerHmacKey: Buffer };
  /** Only inside a commit. */
  rotateSigningKey: () => KeyObject;
  forbiddenSources: (person: Person, kb: string) => Promise<number[]>;
}
