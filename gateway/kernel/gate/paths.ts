import { realpathSync } from 'node:fs';
import path from 'node:path';
import { SallyportError } from '../../contract/errors.ts';

export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Follows links as far as the path exists. */
function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}

/** Where a path really leads. Reading a database file with `fs` would drop SQLite's locks on it. */
export function realPathOutside(home: string, file: string): string {
  const [workspace, real] = [realPath(path.resolve(home)), realPath(path.resolve(file))];
  if (!isWithin(workspace, real) && !isWithin(real, workspace)) return real;
  const message = `${file} is in the workspace or contains it. Choose a place outside it.`;
  throw new SallyportError('invalid_input', message);
}
