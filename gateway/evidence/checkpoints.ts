import type { KeyObject } from 'node:crypto';
import { signCheckpoint } from '../formats/checkpoint.ts';
import { signerOf } from '../formats/crypto.node.ts';
import type { LedgerAccess } from './ledger-access.ts';
import { storedTree } from './stored-tree.ts';

/** A size of the log, with the key that was in force at that size. */
export interface Position {
  size: number;
  signingKey: KeyObject;
}

export type Checkpoints = ReturnType<typeof createCheckpoints>;

export function createCheckpoints(access: LedgerAccess) {
  const { db, log, commit, keys } = access;
  const tree = storedTree(db);
  const insert = db.prepare('INSERT OR IGNORE INTO audit_checkpoints VALUES (?, ?)');
  const selectNewest = db.prepare<[], number>('SELECT max(size) FROM audit_checkpoints').pluck();

  function position(): Position {
    return { size: log.mark(), signingKey: keys().signingKey };
  }

  /** Only for a position that is committed. */
  function noteAt({ size, signingKey }: Position): string {
    return signCheckpoint(access.workspaceId, tree.headAt(size), signerOf(signingKey));
  }

  /** Signs the log as far as it is committed, and stores the checkpoint. */
  async function signNow(): Promise<Position & { note: string }> {
    // A commit is synchronous, so after this pause none is under way, even if the caller was in one.
    await Promise.resolve();
    const now = position();
    const note = noteAt(now);
    if (selectNewest.get() !== now.size) await commit(() => insert.run(now.size, note));
    return { ...now, note };
  }

  return { position, noteAt, signNow };
}
