import type { InputOf } from '../../contract/catalog.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Caller } from '../../contract/handlers.ts';
import { signWith } from '../../formats/crypto.node.ts';
import { handoverStatement } from '../../formats/statements.ts';
import type { Core } from '../core.ts';
import { newSigningKey } from '../secrets/ed25519.ts';
import { isSamePassphrase, stretch } from '../secrets/keyring.ts';
import { freshKeys } from './enrol.ts';

/** Whoever else knew a provisional passphrase could have kept its key, so that is replaced too. */
export async function changePassphrase(
  core: Core,
  { current, passphrase }: InputOf<'user.change_passphrase'>,
  caller: Caller,
): Promise<void> {
  const { users, signIns } = core;
  const { id, name, keyring: opened, provisional } = users.named(caller.user.name);
  const keys = await core.checkPassphrase(users.get(id), current);
  if (isSamePassphrase(current, passphrase)) {
    throw new SallyportError(
      'invalid_input',
      'The new passphrase must differ from the current one.',
    );
  }
  const stretched = await stretch(passphrase, core.scryptCost);
  const signingKey = provisional ? newSigningKey() : keys.signingKey;
  const change = { actor: id, action: caller.actionId };

  await core.ledger.commit(() => {
    const user = users.named(name);
    if (user.keyring.sealed !== opened.sealed) {
      throw new SallyportError('conflict', 'Your passphrase was changed meanwhile.');
    }
    core.log.append({ event: { type: 'user.passphrase_changed' }, ...change });
    const fresh = freshKeys(core, id, stretched, signingKey);
    if (!provisional) return users.store({ ...user, ...fresh });
    const statement = handoverStatement(core.settings.get().workspace, id, fresh.publicKey);
    const handover = signWith(keys.signingKey, statement);
    users.save({ ...user, ...fresh, provisional: false }, { ...change, by: 'owner', handover });
  });
  signIns.end((signIn) => signIn.userId === id && signIn.id !== caller.signIn);
  const own = signIns.get(caller.signIn ?? '');
  if (own) own.signingKey = signingKey;
  if (provisional) await core.sessions.closeWhere(({ owner }) => owner === id, 'revoked', id);
}
