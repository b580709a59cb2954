import { SallyportError } from '../contract/errors.ts';
import type { Handlers } from '../contract/handlers.ts';
import type { keyOperations } from '../contract/operations/evidence.ts';
import { AUDITORS } from '../contract/roles.ts';
import { publicKeyOf, signWith } from '../formats/crypto.node.ts';
import { fingerprintOf, toPem, withSigned } from '../formats/keys.ts';
import { holdsAny } from '../formats/role-rules.ts';
import { rotationStatement } from '../formats/statements.ts';
import type { LedgerAccess } from './ledger-access.ts';
import { mapInBatches } from './map-in-batches.ts';
import { storedEvents } from './stored-events.ts';
import { storedTree } from './stored-tree.ts';

export function keyHandlers(access: LedgerAccess): Handlers<typeof keyOperations> {
  const { log, keys } = access;
  const events = storedEvents(access.db);
  const tree = storedTree(access.db);
  const currentKey = () => publicKeyOf(keys().signingKey);
  const fingerprint = () => fingerprintOf(currentKey());

  /** Oldest first. */
  function retiredKeys() {
    const chain = [...events.lasting('workspace.created'), ...events.lasting('key.rotated')];
    return chain.flatMap(({ event }, index) => {
      const retiredAt = chain[index + 1]?.event.seq;
      return retiredAt === undefined ? [] : [{ publicKey: event.signingKey, retiredAt }];
    });
  }

  /** The current key, then the others from the newest, each with all that it signed. */
  async function allKeys() {
    const [publicKey, retired] = [currentKey(), retiredKeys()];
    const registers = events.lasting('register.exported', retired.at(-1)?.retiredAt ?? 0);
    const exports = [
      ...events.lasting('log.exported').map(({ event }) => event.head),
      ...(await mapInBatches(registers, ({ row }) => tree.headAt(row.seq + 1))),
    ];
    return [{ publicKey }, ...withSigned(retired, exports).reverse()];
  }

  return {
    'keys.get': () => ({
      fingerprint: fingerprint(),
      retired: retiredKeys()
        .reverse()
        .map(({ publicKey, retiredAt }) => ({
          fingerprint: fingerprintOf(publicKey),
          retiredAt,
        })),
    }),

    async 'keys.export'({ hmac }, { user }) {
      if (hmac && !holdsAny(user.roles, AUDITORS)) {
        const reason = 'Whoever holds the HMAC key can forge a register’s HMAC';
        throw new SallyportError('denied', `${reason}, so only an admin or auditor may export it.`);
      }
      return {
        publicKey: toPem(await allKeys()),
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
          'If the old key was stolen, give auditors the new public.pem in person.',
        ],
      }),
      apply(_input, { actor, actionId }) {
        const old = keys().signingKey;
        const signingKey = publicKeyOf(access.rotateSigningKey());
        const statement = rotationStatement(access.workspaceId, log.head(), signingKey);
        const signature = signWith(old, statement);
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
