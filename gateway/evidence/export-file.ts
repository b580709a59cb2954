import { randomUUID } from 'node:crypto';
import { open, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { SallyportError } from '../contract/errors.ts';

/** Retention trusts an export, so the file appears whole and on the disk, or not at all. */
export async function writeExportFile(
  file: string,
  chunks: AsyncIterable<string | Uint8Array> | string[],
): Promise<void> {
  const folder = path.dirname(file);
  const partial = path.join(folder, `.sallyport-${randomUUID()}.partial`);
  try {
    await writeFile(partial, chunks, { flag: 'wx', flush: true });
    await rename(partial, file);
    if (process.platform === 'win32') return;
    await using handle = await open(folder);
    await handle.sync();
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => undefined);
    if (!(cause instanceof Error && 'syscall' in cause && 'code' in cause)) throw cause;
    if (cause.code === 'ENOSPC') {
      throw new SallyportError('no_space', `There is no room for ${file}. Choose another disk.`);
    }
    const advice = 'Choose a file in a folder that exists and that you may write to.';
    const message = `Cannot write ${file} (${String(cause.code)}). ${advice}`;
    throw new SallyportError('invalid_input', message, { cause });
  }
}
