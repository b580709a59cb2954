import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { parseInput, SallyportError } from '../contract/errors.ts';
import { digest } from '../contract/names.ts';
import { parseStrictJson } from '../formats/strict-json.ts';
import { KNOWLEDGE_FOLDER, LEDGER_FILE } from './home.ts';

const INDEX_FILE = 'backup.json';
const index = z.object({ format: z.literal(1), files: z.record(z.string(), digest) });

/** SHA-256 by relative path. Only for copies: reading an open database would drop its locks. */
async function hashFiles(folder: string): Promise<Map<string, string>> {
  const hashes = new Map<string, string>();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    const parts = path.relative(folder, file).split(path.sep);
    if (!entry.isFile() || ![LEDGER_FILE, KNOWLEDGE_FOLDER].includes(parts[0] ?? '')) continue;
    const hash = createHash('sha256');
    await pipeline(createReadStream(file), hash);
    hashes.set(parts.join('/'), hash.digest('hex'));
  }
  return hashes;
}

/** Written last, so a folder that has one holds a whole backup. */
export async function writeBackupIndex(folder: string): Promise<void> {
  const files = Object.fromEntries(await hashFiles(folder));
  const text = JSON.stringify({ format: 1, files }, null, 2);
  await writeFile(path.join(folder, INDEX_FILE), text, { flush: true });
}

/** Returns the backup's files, once each is found to be as it was written. */
export async function checkBackup(folder: string): Promise<string[]> {
  const bytes = await readFile(path.join(folder, INDEX_FILE)).catch((cause: unknown) => {
    const message = `${folder} has no ${INDEX_FILE}, so it is not a whole backup.`;
    throw new SallyportError('unreadable_file', message, { cause });
  });
  const { files } = parseInput(index, parseStrictJson(bytes, INDEX_FILE), INDEX_FILE);
  const found = await hashFiles(folder);
  const names = [...new Set([LEDGER_FILE, ...Object.keys(files)])];
  const bad = names.find((name) => !found.has(name) || found.get(name) !== files[name]);
  if (bad === undefined) return names;
  const state = found.has(bad) ? 'has changed since the backup was made' : 'is missing';
  throw new SallyportError('unreadable_file', `${bad} ${state}. Use another backup.`);
}
