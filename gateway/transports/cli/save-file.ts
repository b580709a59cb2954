import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';

/** Replaces a file whole or not at all. A secret one is for its owner's eyes alone. */
export async function saveFile(file: string, data: string | Uint8Array, { secret = false } = {}) {
  const partial = `${file}.${process.pid}.partial`;
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(partial, data, { flag: 'wx', flush: true, mode: secret ? 0o600 : 0o666 });
    await rename(partial, file);
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => undefined);
    const message = `Cannot write ${file}: ${toErrorBody(cause).message}`;
    throw new SallyportError('invalid_input', message, { cause });
  }
}
