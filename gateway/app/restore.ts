import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
} from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { keepRevocations, standingIn } from '../connectors/keep-revocations.ts';
import { SallyportError } from '../contract/errors.ts';
import { realPathOutside } from '../kernel/gate/paths.ts';
import { checkBackup } from './backup-index.ts';
import { moveDurably } from './durable-files.ts';
import {
  isWorkspace,
  KNOWLEDGE_FOLDER,
  LEDGER_FILE,
  READY_FILE,
  REPLACED_FOLDER,
  RESTORING_FOLDER,
} from './home.ts';
import { openKernel, type GatewayOptions } from './open-kernel.ts';
import { takeOwnership } from './ownership.ts';

/**
 * Swaps in a restore that is ready, and drops one that is not. It can be cut short at any point
 * and run again. The ready file names the folder that keeps what is replaced.
 */
export function finishRestore(home: string): void {
  const staged = path.join(home, RESTORING_FOLDER);
  const ready = path.join(staged, READY_FILE);
  if (existsSync(ready)) {
    const keep = path.join(home, REPLACED_FOLDER, path.basename(readFileSync(ready, 'utf8')));
    for (const name of [KNOWLEDGE_FOLDER, LEDGER_FILE]) {
      if (!existsSync(path.join(staged, name))) continue;
      // A write-ahead log that was left behind would be replayed into the restored ledger.
      for (const old of [`${name}-wal`, `${name}-shm`, name]) {
        if (!existsSync(path.join(home, old))) continue;
        mkdirSync(keep, { recursive: true, mode: 0o700 });
        moveDurably(path.join(home, old), path.join(keep, old));
      }
      moveDurably(path.join(staged, name), path.join(home, name));
    }
  }
  rmSync(staged, { recursive: true, force: true });
}

/** Where the log that is about to be replaced ends. A damaged one is kept, and cannot say. */
async function describeCurrent(home: string, options: GatewayOptions) {
  if (!isWorkspace(home)) return undefined;
  try {
    const { kernel, close } = openKernel(home, options);
    try {
      const [policy, users] = [kernel.policy(), kernel.users()];
      const standing = standingIn(kernel, home);
      return { ...kernel.identity(), head: kernel.log.head(), policy, users, standing };
    } finally {
      await close();
    }
  } catch {
    return undefined;
  }
}

async function copyFiles(from: string, to: string, files: string[]): Promise<void> {
  await mkdir(path.join(to, KNOWLEDGE_FOLDER), { recursive: true, mode: 0o700 });
  for (const file of files) {
    const target = path.join(to, file);
    await mkdir(path.dirname(target), { recursive: true });
    const copy = createWriteStream(target, { flush: true, mode: 0o600 });
    await pipeline(createReadStream(path.join(from, file)), copy);
  }
}

/** The credentials are an admin's, as they were when the backup was made. */
export async function restoreWorkspace(
  home: string,
  backup: string,
  credentials: { name: string; passphrase: string },
  options: GatewayOptions = {},
): Promise<{ replaced: string | undefined }> {
  const files = await checkBackup(realPathOutside(home, backup));
  await mkdir(home, { recursive: true, mode: 0o700 });
  const letGo = takeOwnership(home);
  try {
    finishRestore(home);
    const keep = isWorkspace(home) ? new Date().toISOString().replaceAll(':', '-') : undefined;
    const current = await describeCurrent(home, options);
    const staged = path.join(home, RESTORING_FOLDER);
    await copyFiles(backup, staged, files);
    const { kernel, close } = openKernel(staged, options);
    try {
      if (current && current.workspace !== kernel.identity().workspace) {
        throw new SallyportError(
          'conflict',
          'That backup is of another workspace. Restore it to a new folder.',
        );
      }
      await kernel.openEpoch(credentials, current);
      if (current) await keepRevocations(kernel, staged, current.standing);
    } finally {
      await close();
    }
    await writeFile(path.join(staged, 'keep'), keep ?? 'none', { flush: true });
    moveDurably(path.join(staged, 'keep'), path.join(staged, READY_FILE));
    return { replaced: keep && path.join(home, REPLACED_FOLDER, keep) };
  } finally {
    finishRestore(home);
    letGo();
  }
}
