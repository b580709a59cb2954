import type { Database } from 'better-sqlite3';
import { SallyportError } from '../contract/errors.ts';
import {
  HASH_CHARS,
  rootOf,
  subtreesCovering,
  type Frontier,
  type Hash,
  type TreeHead,
} from '../formats/merkle.ts';

/** Reads the Merkle tree back from the log's rows, with one look-up for each hash. */
export function storedTree(db: Database) {
  const select = db
    .prepare<[number], string>('SELECT hashes FROM audit_events WHERE seq = ?')
    .pluck();

  function hashesCovering(start: number, end: number): Hash[] {
    return subtreesCovering(start, end).map(({ height, last }) => {
      const hash = select.get(last)?.slice(height * HASH_CHARS, (height + 1) * HASH_CHARS);
      if (hash) return hash;
      throw new SallyportError(
        'tampered',
        `Event ${last} is missing from the audit log. Restore the workspace from a backup.`,
      );
    });
  }

  function frontierAt(size: number): Frontier {
    return { size, peaks: hashesCovering(0, size) };
  }

  function headAt(size: number): TreeHead {
    return { size, root: rootOf(frontierAt(size)) };
  }

  return { hashesCovering, frontierAt, headAt };
}
