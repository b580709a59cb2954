import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { parseInput, SallyportError, toErrorBody } from '../contract/errors.ts';
import type { ProfileChoice } from '../contract/profile.ts';
import { fingerprintOf } from '../formats/keys.ts';
import { founding, type Founding } from '../kernel/control/found-workspace.ts';
import { moveDurably } from './durable-files.ts';
import { isWorkspace, LEDGER_FILE } from './home.ts';
import { openKernel, type GatewayOptions } from './open-kernel.ts';
import { takeOwnership } from './ownership.ts';

export { cacheFolder } from '../drawer/starter-model-path.ts';
export { realPathOutside } from '../kernel/gate/paths.ts';
export { defaultHome, isWorkspace } from './home.ts';
export { suppliedModel } from './installation.ts';
export { readLocks } from './read-locks.ts';
export { restoreWorkspace } from './restore.ts';

const UNFINISHED_LEDGER = `${LEDGER_FILE}.new`;

function checkIsFree(home: string): void {
  if (isWorkspace(home)) throw new SallyportError('conflict', `${home} is already a workspace.`);
}

/** The ledger gets its name last, so a crash leaves a whole workspace or none. */
export async function createWorkspace(
  home: string,
  { profile: choice, ...given }: Founding & { profile?: ProfileChoice },
  options: GatewayOptions = {},
) {
  const parsed = parseInput(founding, given, 'The new workspace');
  const profile = choice && (await (await import('./profiles.ts')).openProfile(choice));
  checkIsFree(home);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (cause) {
    const why = toErrorBody(cause).message;
    throw new SallyportError('invalid_input', `The folder ${home} cannot be made. ${why}`, {
      cause,
    });
  }
  const letGo = takeOwnership(home);
  const unfinished = path.join(home, UNFINISHED_LEDGER);
  const discard = () => {
    for (const ending of ['', '-wal', '-shm']) rmSync(unfinished + ending, { force: true });
  };
  try {
    checkIsFree(home);
    discard();
    const { kernel, close } = openKernel(home, options, UNFINISHED_LEDGER);
    const { recoveryCode, signingKey } = await kernel.found(parsed, profile).finally(close);
    chmodSync(unfinished, 0o600);
    moveDurably(unfinished, path.join(home, LEDGER_FILE));
    return { recoveryCode, fingerprint: fingerprintOf(signingKey) };
  } finally {
    discard();
    letGo();
  }
}
