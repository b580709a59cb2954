import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { DAY_MS } from '../contract/limits.ts';

/** Two prefixes for each of four modes, one for extraction, and as many again with thinking on. */
const FILES_PER_MODEL = 14;
const UNUSED_MS = 30 * DAY_MS;
const ALL_BYTES = 8e9;

async function filesIn(folder: string) {
  const files = (await readdir(folder)).map(async (name) => {
    const file = path.join(folder, name);
    const { size, atimeMs, mtimeMs } = await stat(file);
    return { file, size, usedMs: Math.max(atimeMs, mtimeMs) };
  });
  return (await Promise.all(files)).sort((a, b) => b.usedMs - a.usedMs);
}

/** Keeps what was used last. Other workspaces share the cache, so no registry says what is needed. */
export async function prunePrefixes(root: string, mostBytes = ALL_BYTES): Promise<void> {
  const folders = (await readdir(root, { withFileTypes: true })).filter((one) => one.isDirectory());
  const models = await Promise.all(folders.map(({ name }) => filesIn(path.join(root, name))));
  const recent = models.flatMap((files) => files.slice(0, FILES_PER_MODEL));
  const unwanted = models.flatMap((files) => files.slice(FILES_PER_MODEL));
  let room = mostBytes;
  for (const file of recent.sort((a, b) => b.usedMs - a.usedMs)) {
    if ((room -= file.size) < 0 || file.usedMs < Date.now() - UNUSED_MS) unwanted.push(file);
  }
  await Promise.all(unwanted.map(({ file }) => rm(file, { force: true })));
}

/** Where one model's prefixes are saved. With no folder, the model reads its prefix at each start. */
export async function prefixFolderFor(cache: string, sha256: string): Promise<string | undefined> {
  const root = path.join(cache, 'prefixes');
  // Whatever this misses, such as a file that another process is renaming, the next start gets.
  await prunePrefixes(root).catch(() => undefined);
  const folder = path.join(root, sha256);
  return mkdir(folder, { recursive: true }).then(
    () => folder,
    () => undefined,
  );
}
