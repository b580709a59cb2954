import { writeFile } from 'node:fs/promises';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';

/** Never over an existing file, which may hold an admin's own edits. */
export async function writeNewFile(file: string, text: string): Promise<void> {
  await writeFile(file, text, { flag: 'wx' }).catch((cause: unknown) => {
    const message = `Cannot write ${file} as a new file: ${toErrorBody(cause).message}`;
    throw new SallyportError('invalid_input', message, { cause });
  });
}
