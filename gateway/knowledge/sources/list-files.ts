import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { SallyportError } from '../../contract/errors.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';

export interface FoundFile {
  path: string;
  /** Its path inside the imported folder, with `/` between the parts. */
  file: string;
  /** Set when it cannot be imported, whatever it holds. */
  refusal?: string;
}

/** What systems and office programs leave in folders unasked. */
const LITTER = /^(?:\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;

export function causeOf(error: unknown): string {
  const { code = 'unknown' } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'It does not exist. Check the path.';
  if (code === 'EACCES' || code === 'EPERM') return 'You have no permission to read it.';
  return `It could not be read (${code}). Check the drive, and close programs that have it open.`;
}

/** The file, or all files under the folder, in a fixed order. Links inside are not followed. */
export async function listFiles(root: string): Promise<FoundFile[]> {
  const found: FoundFile[] = [];

  async function walk(folder: string, prefix: string): Promise<void> {
    const entries = await readdir(folder, { withFileTypes: true });
    for (const entry of entries.sort((a, b) =>
      a.name.localeCompare(b.name, 'en', { numeric: true }),
    )) {
      if (LITTER.test(entry.name)) continue;
      const file = { path: path.join(folder, entry.name), file: prefix + entry.name };
      if (entry.isDirectory()) {
        await walk(file.path, `${file.file}/`).catch((error: unknown) => {
          if (error instanceof SallyportError) throw error;
          found.push({ ...file, refusal: causeOf(error) });
        });
      } else if (entry.isSymbolicLink()) {
        found.push({
          ...file,
          refusal: 'It is a link, and links are not followed. Import the file itself.',
        });
      } else found.push(file);
      if (found.length > KNOWLEDGE_LIMITS.filesPerImport) {
        throw new SallyportError(
          'too_large',
          `The folder holds over ${KNOWLEDGE_LIMITS.filesPerImport} files. Import it in parts.`,
        );
      }
    }
  }

  try {
    if (!(await stat(root)).isDirectory()) return [{ path: root, file: path.basename(root) }];
    await walk(root, '');
  } catch (error) {
    if (error instanceof SallyportError) throw error;
    throw new SallyportError('unreadable_file', `${root} cannot be imported. ${causeOf(error)}`);
  }
  if (found.length > 0) return found;
  throw new SallyportError('unreadable_file', `The folder ${root} holds no files to import.`);
}
