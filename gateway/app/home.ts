import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

/** What a workspace's folder holds. */
export const LEDGER_FILE = 'ledger.db';
export const KNOWLEDGE_FOLDER = 'knowledge';
export const LOCK_FILE = 'owner.lock';
export const RESTORING_FOLDER = 'restoring';
export const READY_FILE = 'ready';
export const REPLACED_FOLDER = 'replaced';
export const DOCTOR_FOLDER = 'doctor';

export function defaultHome(env: Record<string, string | undefined> = process.env): string {
  if (env.SALLYPORT_HOME) return path.resolve(env.SALLYPORT_HOME);
  const data = env.XDG_DATA_HOME || env.LOCALAPPDATA || path.join(homedir(), '.local', 'share');
  return path.join(data, 'sallyport');
}

export function isWorkspace(home: string): boolean {
  // A restore that was cut short between its two renames is finished at the next start.
  const restored = path.join(home, RESTORING_FOLDER, READY_FILE);
  return existsSync(path.join(home, LEDGER_FILE)) || existsSync(restored);
}
