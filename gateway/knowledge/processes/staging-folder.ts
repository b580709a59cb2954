import path from 'node:path';
import { sha256Hex } from '../../formats/crypto.node.ts';

export const STAGING = 'staging';
export const STAGED_FILE = 'staged.db';

export function stagingFolder(directory: string, actionId: string): string {
  return path.join(directory, STAGING, sha256Hex(actionId).slice(0, 32));
}
