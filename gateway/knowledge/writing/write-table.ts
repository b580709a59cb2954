import { createHash } from 'node:crypto';
import { csvChunks } from './csv-chunks.ts';
import type { OutgoingTable } from './outgoing-table.ts';
import { writeNewFile } from './write-new-file.ts';
import { xlsxChunks } from './xlsx-chunks.ts';

/** Streams the table into a new file. It never replaces a file, and leaves none if it fails. */
export async function writeTable(
  path: string,
  format: 'csv' | 'xlsx',
  table: OutgoingTable,
  signal?: AbortSignal,
): Promise<{ rows: number; sha256: string; sizeBytes: number }> {
  const hash = createHash('sha256');
  let rows = 0;
  let sizeBytes = 0;
  function* countRows() {
    for (const row of table.rows) {
      rows++;
      yield row;
    }
  }
  function* chunks() {
    const encode = format === 'csv' ? csvChunks : xlsxChunks;
    for (const chunk of encode({ ...table, rows: countRows() })) {
      signal?.throwIfAborted();
      hash.update(chunk);
      sizeBytes += Buffer.byteLength(chunk);
      yield chunk;
    }
  }
  await writeNewFile(path, chunks());
  return { rows, sha256: hash.digest('hex'), sizeBytes };
}
