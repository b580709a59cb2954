import path from 'node:path';
import Database from 'better-sqlite3';
import { SallyportError } from '../contract/errors.ts';
import { LOCK_FILE } from './home.ts';

/**
 * Makes this process the workspace's only owner, and returns how to let go. The lock is SQLite's,
 * so the operating system drops it however the process dies, and none is ever stale.
 */
export function takeOwnership(home: string): () => void {
  let lock: Database.Database | undefined;
  try {
    lock = new Database(path.join(home, LOCK_FILE), { timeout: 0 });
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
    return () => void lock?.close();
  } catch (cause) {
    lock?.close();
    if (cause instanceof Database.SqliteError && cause.code === 'SQLITE_BUSY') {
      throw new SallyportError(
        'workspace_locked',
        `Another Sallyport is using ${home}. Close it, or wait until it ends.`,
      );
    }
    const message = `${home} cannot be written. Check its disk and its permissions.`;
    throw new SallyportError('ledger_unavailable', message, { cause });
  }
}
