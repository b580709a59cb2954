import { existsSync } from 'node:fs';
import { open, rename, rm, writeFile } from 'node:fs/promises';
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

/**
 * It never replaces a file. It gets its name only when it is whole, since half a table, left by a
 * killed process, would pass for all of it.
 */
export async function writeNewFile(
  path: string,
  chunks: Iterable<string | Uint8Array>,
): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  // Not `link`, which a USB stick's file system lacks.
  const claimName = async () => (await open(path, 'wx', 0o600)).close();
  try {
    if (existsSync(path)) await claimName(); // Fails before the work, and not after it.
    await writeFile(partial, chunks, { flag: 'wx', mode: 0o600, flush: true });
    await claimName();
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    throw explain(error, path);
  }
}
