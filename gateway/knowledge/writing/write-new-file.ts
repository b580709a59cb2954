import { open, rm } from 'node:fs/promises';
import { SallyportError } from '../../contract/errors.ts';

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

/** It never replaces a file, and leaves none if it fails. */
export async function writeNewFile(
  path: string,
  chunks: Iterable<string | Uint8Array>,
): Promise<void> {
  const file = await open(path, 'wx', 0o600).catch((error: unknown) => {
    throw explain(error, path);
  });
  try {
    for (const chunk of chunks) await file.appendFile(chunk);
    await file.sync();
    await file.close();
  } catch (error) {
    await file.close();
    await rm(path, { force: true });
    throw explain(error, path);
  }
}
