import { statfsSync } from 'node:fs';
import { SallyportError } from '../../contract/errors.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { megabytes } from '../reading/refusal.ts';

/** Refuses work that would leave the ledger less than its reserve. */
export function assertFreeSpace(at: string, neededBytes: number): void {
  const { bavail, bsize } = statfsSync(at);
  const wantedBytes = neededBytes + KNOWLEDGE_LIMITS.reserveBytes;
  if (bavail * bsize >= wantedBytes) return;
  throw new SallyportError(
    'no_space',
    `This needs ${megabytes(wantedBytes)} free on the workspace's disk, and it has ` +
      `${megabytes(bavail * bsize)}. Free some space and try again. Nothing was changed.`,
  );
}
