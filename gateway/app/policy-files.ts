import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { SallyportError } from '../contract/errors.ts';
import { ANALYSIS_LIMITS } from '../contract/limits.ts';
import { realPathOutside } from '../kernel/gate/paths.ts';
import { readTextFile } from './text-file.ts';

export async function readNamedFile(name: string) {
  return { name, text: await readTextFile(name, ANALYSIS_LIMITS.fileBytes) };
}

/** A folder stands for its YAML and JSON files. Anything else is left for the reader to judge. */
export async function filesAt(location: string): Promise<string[]> {
  const names = await readdir(location).catch(() => undefined);
  if (!names) return [location];
  const files = names.filter((name) => /\.(ya?ml|json)$/i.test(name)).sort();
  if (files.length > 0) return files.map((name) => path.join(location, name));
  throw new SallyportError('unreadable_file', `${location} holds no YAML or JSON file.`);
}

/** For the gate, which must neither follow a link into its workspace nor wait on a pipe. */
export async function readFilesOutside(home: string, location: string) {
  const files = [];
  for (const name of await filesAt(location)) {
    const found = await stat(realPathOutside(home, name)).catch(() => undefined);
    if (found?.isFile() === false) {
      throw new SallyportError('unreadable_file', `${name} is not a plain file.`);
    }
    files.push(await readNamedFile(name));
  }
  return files;
}
