import Database from 'better-sqlite3';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import type { AuditLog } from '../../evidence/audit-log.ts';

export interface Ledger {
  readonly db: Database.Database;
  /**
   * Runs `work` in the next group commit, and settles once that is durable. If `work` throws, only
   * its own changes are rolled back. A storage error fails the whole group.
   */
  commit<T>(work: () => T): Promise<T>;
  /** Like `commit`, but after a storage error `work` is also tried with each later group. */
  insist(work: () => void): Promise<void>;
  /** Inside `work`: runs `effect` once the work is durable, and never if it is rolled back. */
  afterCommit(effect: () => void): void;
  /** Keeps what `load` read until `drop`, or until anything is rolled back. */
  cached<T>(load: () => T): { get(): T; drop(): void };
}

interface Entry {
  work(): unknown;
  resolve(value: unknown): void;
  reject(error: unknown): void;
  insistent: boolean;
}

/** The most turns of the event loop that a group waits for more work. */
const GATHER_TURNS = 4;

function isStorageError(error: unknown): boolean {
  return error instanceof Database.SqliteError && !error.code.startsWith('SQLITE_CONSTRAINT');
}

function unavailable(cause: unknown): SallyportError {
  const why = toErrorBody(cause).message;
  const message = `The ledger cannot be written (${why}). Check the workspace's disk.`;
  return new SallyportError('ledger_unavailable', message, { cause });
}

/** The commit stands whatever an effect does, and so must the effects after it. */
function runEffect(effect: () => void): void {
  try {
    effect();
  } catch (error) {
    process.emitWarning(error instanceof Error ? error : String(error));
  }
}

export function createLedger(db: Database.Database, log: AuditLog): Ledger {
  const begin = db.prepare('BEGIN');
  const end = db.prepare('COMMIT');
  const savepoint = db.prepare('SAVEPOINT work');
  const release = db.prepare('RELEASE work');
  const caches: (() => void)[] = [];
  let queue: Entry[] = [];
  let owed: Entry[] = [];
  let wasShared = false;
  let effects: (() => void)[] = [];

  function forget(mark: ReturnType<AuditLog['mark']>, effectCount: number): void {
    log.rewind(mark);
    effects.length = effectCount;
    for (const drop of caches) drop();
  }

  /** Returns how to settle the entry once the group is durable. */
  function runIsolated(entry: Entry): () => void {
    // A savepoint copies each page that is written. The first work can fall back on the transaction.
    const isFirst = entry === queue[0];
    const mark = log.mark();
    const effectCount = effects.length;
    if (!isFirst) savepoint.run();
    try {
      const value = entry.work();
      if (!isFirst) release.run();
      return () => entry.resolve(value);
    } catch (error) {
      // SQLite may have rolled back the whole transaction, and would commit what follows alone.
      if (isStorageError(error) || !db.inTransaction) throw error;
      db.exec(isFirst ? 'ROLLBACK; BEGIN' : 'ROLLBACK TO work; RELEASE work');
      forget(mark, effectCount);
      return () => entry.reject(error);
    }
  }

  function flush(): void {
    const mark = log.mark();
    const settlements: (() => void)[] = [];
    queue.unshift(...owed);
    owed = [];
    try {
      begin.run();
      // Work that is queued by work joins this group.
      for (const entry of queue) settlements.push(runIsolated(entry));
      end.run();
    } catch (cause) {
      if (db.open && db.inTransaction) db.exec('ROLLBACK');
      forget(mark, 0);
      owed = queue.filter((entry) => entry.insistent);
      for (const entry of queue) entry.reject(unavailable(cause));
      queue = [];
      return;
    }
    const committed = effects;
    effects = [];
    queue = [];
    for (const settle of settlements) settle();
    for (const effect of committed) runEffect(effect);
  }

  /** Callers on sockets arrive a turn apart, and would each cost a sync. A lone one never waits. */
  function gather(seen: number, turnsLeft: number): void {
    if (wasShared && queue.length > seen && turnsLeft > 0) {
      setImmediate(gather, queue.length, turnsLeft - 1);
      return;
    }
    wasShared = queue.length > 1;
    flush();
  }

  function enqueue<T>(work: () => T, insistent: boolean): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (queue.length === 0) setImmediate(gather, 0, GATHER_TURNS);
      queue.push({ work, resolve, reject, insistent });
    });
  }

  return {
    db,
    commit: (work) => enqueue(work, false),
    insist: (work) => enqueue(work, true),
    afterCommit: (effect) => void effects.push(effect),
    cached<T>(load: () => T) {
      let held: { value: T } | undefined;
      const drop = () => (held = undefined);
      caches.push(drop);
      return { get: () => (held ??= { value: load() }).value, drop };
    },
  };
}
