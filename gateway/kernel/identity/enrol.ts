import { SallyportError } from '../../contract/errors.ts';
import { foldName } from '../../contract/names.ts';
import type { Role } from '../../contract/roles.ts';
import { publicKeyOf } from '../../formats/crypto.node.ts';
import type { Core } from '../core.ts';
import { randomId } from '../ids.ts';
import { newSigningKey } from '../secrets/ed25519.ts';
import { sealKeyring, type Stretched } from '../secrets/keyring.ts';
import { newRecoveryCode } from '../secrets/recovery-code.ts';
import type { User, UserChange } from './users.ts';

export function checkNameIsFree({ users }: Core, name: string): void {
  if (/^system(:|$)/.test(foldName(name))) {
    throw new SallyportError('invalid_input', `"${name}" would read as Sallyport's own name.`);
  }
  const holder = users.find(name);
  if (holder) throw new SallyportError('conflict', `There is already a user "${holder.name}".`);
}

/** A signing key, by default a new one, wrapped with the vault key under the passphrase. */
export function freshKeys(
  { vault }: Core,
  userId: string,
  passphrase: Stretched,
  signingKey = newSigningKey(),
) {
  const keyring = sealKeyring(passphrase, userId, { vaultKey: vault.key(), signingKey });
  return { publicKey: publicKeyOf(signingKey), keyring };
}

interface Newcomer {
  name: string;
  roles: Role[];
  groups?: string[];
  passphrase: Stretched;
  provisional?: boolean;
}

/** Inside a commit. */
export function enrol(core: Core, newcomer: Newcomer, change: UserChange): User {
  const { name, roles, groups = [], passphrase, provisional = false } = newcomer;
  checkNameIsFree(core, name);
  const id = randomId('usr');
  const user = {
    id,
    name,
    roles,
    groups,
    disabled: false,
    provisional,
    ...freshKeys(core, id, passphrase),
  };
  core.users.save(user, change);
  if (core.users.hasSecondApprover()) core.settings.set('inSetup', false);
  return user;
}

/** Inside a commit. The earlier code stops working. */
export function issueRecoveryCode({ vault, settings }: Core): string {
  const { code, sealed } = newRecoveryCode(vault.key());
  settings.set('recovery', sealed);
  return code;
}
