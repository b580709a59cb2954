import { createHash } from 'node:crypto';
import { open, rm } from 'node:fs/promises';
import { SallyportError } from '../../contract/errors.ts';
import { csvChunks } from './csv-chunks.ts';
import type { OutgoingTable } from './outgoing-table.ts';
import { xlsxChunks } from './xlsx-chunks.ts';

const CAUSES: Record<string, string> = {
  EEXIST: 'There is a file of that name already. Choose another name.',
  ENOENT: 'Its folder does not exist. Choose another folder.',
  ENOSPC: 'The disk is full. Free some space, or choose another disk.',
};

function explain(error: unknown, path: string): unknown {
  if (!(error instanceof Error) || !('syscall' in error) || !('code' in error)) return error;
  const cause = CAUSES[String(error.code)] ?? `${error.message}. Choose another place.`;
  const code = error.code === 'ENOSPC' ? 'no_space' : 'invalid_input';
  return new SallyportError(code, `${path} cannot be written. ${cause}`, { cause: error });
}

/** Streams the table into a new file. It never replaces a file, and leaves none if it fails. */
export async function writeTable(
  path: string,
  format: 'csv' | 'xlsx',
  table: OutgoingTable,
  signal?: AbortSignal,
): Promise<{ rows: number; sha256: string; sizeBytes: number }> {
  const file = await open(path, 'wx', 0o600).catch((error: unknown) => {
    throw explain(error, path);
  });
  const hash = createHash('sha256');
  let rows = 0;
  let sizeBytes = 0;
  function* countRows() {
    for (const row of table.rows) {
      rows++;
      yield row;
    }
  }
  try {
    const encode = format === 'csv' ? csvChunks : xlsxChunks;
    for (const chunk of encode({ ...table, rows: countRows() })) {
      signal?.throwIfAborted();
      hash.update(chunk);
      sizeBytes += Buffer.byteLength(chunk);
      await file.appendFile(chunk);
    }
    await file.sync();
    await file.close();
  } catch (error) {
    await file.close();
    await rm(path, { force: true });
    throw explain(error, path);
  }
  return { rows, sha256: hash.digest('hex'), sizeBytes };
}
