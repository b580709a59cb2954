import { SallyportError } from '../contract/errors.ts';
import type { Handlers } from '../contract/handlers.ts';
import type { keyOperations } from '../contract/operations/evidence.ts';
import { AUDITORS } from '../contract/roles.ts';
import { publicKeyOf, signerOf } from '../formats/crypto.node.ts';
import { fingerprintOf, toPem } from '../formats/keys.ts';
import { holdsAny } from '../formats/role-rules.ts';
import { rotationStatement } from '../formats/statements.ts';
import { signInBase64, type LedgerAccess } from './ledger-access.ts';
import { storedEvents } from './stored-events.ts';

export function keyHandlers(access: LedgerAccess): Handlers<typeof keyOperations> {
  const { log, keys } = access;
  const events = storedEvents(access.db);
  const currentKey = () => publicKeyOf(keys().signingKey);
  const fingerprint = () => fingerprintOf(currentKey());

  /** Newest first. */
  function retiredKeys() {
    const chain = [...events.lasting('workspace.created'), ...events.lasting('key.rotated')];
    const retired = chain.flatMap(({ event }, index) => {
      const retiredAt = chain[index + 1]?.event.seq;
      return retiredAt === undefined ? [] : [{ publicKey: event.signingKey, retiredAt }];
    });
    return retired.reverse();
  }

  return {
    'keys.get': () => ({
      fingerprint: fingerprint(),
      retired: retiredKeys().map(({ publicKey, retiredAt }) => ({
        fingerprint: fingerprintOf(publicKey),
        retiredAt,
      })),
    }),

    'keys.export'({ hmac }, { user }) {
      if (hmac && !holdsAny(user.roles, AUDITORS)) {
        const reason = 'Whoever holds the HMAC key can forge a register’s HMAC';
        throw new SallyportError('denied', `${reason}, so only an admin or auditor may export it.`);
      }
      return {
        publicKey: toPem([{ publicKey: currentKey() }, ...retiredKeys()]),
        fingerprint: fingerprint(),
        ...(hmac && { hmacKey: keys().registerHmacKey.toString('hex') }),
      };
    },

    'keys.rotate': {
      state: fingerprint,
      preview: () => ({
        description: 'Replace the key that signs this workspace’s evidence.',
        diff: [{ subject: 'Signing key', before: fingerprint(), after: 'a new key' }],
        warnings: [
          'The old key signs the new one, and what it signed before still verifies.',
          'If the old key was stolen, give auditors the new fingerprint in person.',
        ],
      }),
      apply(_input, { actor, actionId }) {
        const old = signerOf(keys().signingKey);
        const signingKey = publicKeyOf(access.rotateSigningKey());
        const statement = rotationStatement(access.workspaceId, log.head(), signingKey);
        const signature = signInBase64(old, statement);
        log.append({
          event: { type: 'key.rotated', signingKey, signature },
          actor,
          action: actionId,
        });
        return { fingerprint: fingerprintOf(signingKey) };
      },
    },
  };
}
