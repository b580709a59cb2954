import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { fileProblem, SallyportError } from '../../contract/errors.ts';

type Data = string | Uint8Array;

function cannotWrite(file: string, cause: unknown): SallyportError {
  const message = `Cannot write ${file}: ${fileProblem(cause)}. Choose another name or folder.`;
  return new SallyportError('invalid_input', message, { cause });
}

/** For a name that the person typed: what is there already may be the only copy of something. */
export async function saveNewFile(file: string, data: Data): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, data, { flag: 'wx', flush: true });
  } catch (cause) {
    throw cannotWrite(file, cause);
  }
}

/** Replaces a file whole or not at all. A secret one is for its owner's eyes alone. */
export async function replaceFile(file: string, data: Data, { secret = false } = {}) {
  const partial = `${file}.${process.pid}.partial`;
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(partial, data, { flag: 'wx', flush: true, mode: secret ? 0o600 : 0o666 });
    await rename(partial, file);
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => undefined);
    throw cannotWrite(file, cause);
  }
}
