import { createHash } from 'node:crypto';
import { constants, createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { findReader } from '../reading/read-file.ts';
import { unreadable } from '../reading/refusal.ts';
import { assertFreeSpace } from './free-space.ts';
import { causeOf, type FoundFile } from './list-files.ts';

const CHUNK_BYTES = 1024 * 1024;
/** The staged rows, the same again in the knowledgebase, and once more in its write-ahead log. */
const COPIES_NEEDED = 4;

/** Takes the bytes once, so that what is hashed is what is read, even if the file then changes. */
export async function copyFile(
  found: FoundFile,
  copy: string,
  facts: { sizeBytes: number; sha256?: string },
) {
  if (found.refusal) throw unreadable(found.refusal);
  // It may have become a link or a pipe since the folder was listed.
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const handle = await open(found.path, flags).catch((error: unknown) => {
    throw unreadable(causeOf(error));
  });
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw unreadable('It is not an ordinary file.');
    facts.sizeBytes = stats.size;
    findReader(found.file, stats.size);
    assertFreeSpace(path.dirname(copy), stats.size * COPIES_NEEDED);
    const hash = createHash('sha256');
    const bytes = handle.createReadStream({
      autoClose: false,
      end: stats.size - 1,
      highWaterMark: CHUNK_BYTES,
    });
    bytes.on('data', (chunk) => hash.update(chunk));
    await pipeline(bytes, createWriteStream(copy, { mode: 0o600 }));
    facts.sha256 = hash.digest('hex');
  } finally {
    await handle.close();
  }
}
