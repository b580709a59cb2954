import { parseInput, SallyportError } from '../../contract/errors.ts';
import { loginInput } from '../../contract/operations/identity.ts';
import type { Core } from '../core.ts';
import { recordLocks } from '../policy/record-locks.ts';

export async function login(
  core: Core,
  credentials: unknown,
  via?: 'http',
): Promise<{ token: string }> {
  const { name, passphrase } = parseInput(loginInput, credentials, 'The sign-in');
  const user = core.users.find(name.trim());
  const keys = await core.checkPassphrase(user, passphrase, via);
  // The check is slow, and the user may have been disabled or reset meanwhile.
  const current = await core.ledger.commit(() => {
    const now = user && core.users.get(user.id);
    if (!now || now.keyring.sealed !== user.keyring.sealed) {
      throw new SallyportError('unauthenticated', 'Wrong name or passphrase.');
    }
    recordLocks(core);
    core.log.append({
      event: now.disabled
        ? { type: 'user.sign_in_refused', user: now.id }
        : { type: 'user.signed_in' },
      actor: now.id,
    });
    return now;
  });
  if (current.disabled) {
    throw new SallyportError('unauthenticated', `${current.name} is disabled. Ask an admin.`);
  }
  core.vault.unlock(keys.vaultKey);
  return { token: core.signIns.start(current.id, keys.signingKey) };
}
