import { existsSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { sha256Hex } from '../../formats/crypto.node.ts';

export const STAGING = 'staging';
export const STAGED_FILE = 'staged.db';

export function stagingFolder(directory: string, actionId: string): string {
  return path.join(directory, STAGING, sha256Hex(actionId).slice(0, 32));
}

/** Deletes what was staged for any action but these. */
export function discardAllBut(directory: string, actionIds: string[]): void {
  const staging = path.join(directory, STAGING);
  if (!existsSync(staging)) return;
  const kept = new Set(actionIds.map((id) => stagingFolder(directory, id)));
  for (const name of readdirSync(staging)) {
    const folder = path.join(staging, name);
    if (!kept.has(folder)) rmSync(folder, { recursive: true, force: true });
  }
}
