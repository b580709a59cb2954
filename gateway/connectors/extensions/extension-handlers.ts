import { SallyportError } from '../../contract/errors.ts';
import type { Caller, Handlers } from '../../contract/handlers.ts';
import type { extensionOperations } from '../../contract/operations/extensions.ts';
import { describeRule } from '../../formats/describe-rule.ts';
import { fingerprintOf, keysInPem } from '../../formats/keys.ts';
import { added } from '../describe-launch.ts';
import { by } from '../registry.ts';
import type { RetrieverPool } from '../retrievers/retriever-pool.ts';
import type { Servers } from '../servers.ts';
import { readBundle } from './bundle.ts';
import { installHandler, type ExtensionParts } from './install-handler.ts';
import type { Extension } from './installed.ts';

function onlyKeyIn(pem: string): string {
  const [key, ...more] = keysInPem(pem);
  if (key && more.length === 0 && !pem.includes('PRIVATE')) return key.publicKey;
  const message = 'Give one Ed25519 public key, as `openssl pkey -pubout` prints it.';
  throw new SallyportError('invalid_input', message);
}

function stateOf({ signed, revoked }: Extension) {
  if (!signed) return 'damaged';
  return revoked ? 'revoked' : 'installed';
}

export function extensionHandlers(
  parts: ExtensionParts,
  servers: Servers,
  retrievers: RetrieverPool,
): Handlers<typeof extensionOperations> {
  const { installed, registry } = parts;
  const { ledger, log } = parts.kernel;
  const insertPublisher = ledger.db.prepare('INSERT INTO publishers VALUES (?, ?)');
  const deleteExtension = ledger.db.prepare('DELETE FROM extensions WHERE name = ?');

  function required(name: string): Extension {
    const found = installed.find(name);
    if (found) return found;
    throw new SallyportError('not_found', `There is no extension "${name}".`);
  }

  function connectorOf(name: string) {
    const found = registry.find(name);
    return found && 'bundled' in found.launch ? found : undefined;
  }

  /** Its rules stay: to drop them would give power, and that takes a card. */
  async function revoke({ name }: Extension, caller: Caller): Promise<void> {
    const connector = connectorOf(name);
    await Promise.all([
      connector && registry.removeNow(connector, by(caller)),
      connector && servers.kill(connector),
      installed.revoke(name, by(caller)),
      retrievers.kill(name),
    ]);
  }

  return {
    'extension.list': () => ({
      publishers: installed
        .publishers()
        .map(({ name, publicKey }) => ({ name, fingerprint: fingerprintOf(publicKey) })),
      extensions: installed.all().map((extension) => {
        const { name, publisher, kbs, signed } = extension;
        return { name, publisher, kbs, state: stateOf(extension), manifest: signed?.manifest };
      }),
    }),

    async 'extension.inspect'({ path }) {
      const { manifest, publisher: key } = (await readBundle(path)).signed;
      const publisher = installed.publishers().find(({ publicKey }) => publicKey === key)?.name;
      return { manifest, publisher, fingerprint: fingerprintOf(key) };
    },

    'publisher.trust': {
      state: () => null,
      preview({ publisher, publicKey }) {
        const key = onlyKeyIn(publicKey);
        const twin = installed
          .publishers()
          .find((one) => one.name === publisher || one.publicKey === key);
        if (twin)
          throw new SallyportError('conflict', `${twin.name} already has that name or key.`);
        return {
          description: `Trust the publisher ${publisher}. Each of its bundles still needs a card.`,
          diff: [added("Its key's fingerprint", fingerprintOf(key))],
          warnings: ['Compare the fingerprint with one that the publisher gave you another way.'],
        };
      },
      apply({ publisher, publicKey }, caller) {
        const key = onlyKeyIn(publicKey);
        insertPublisher.run(publisher, key);
        log.append({
          event: { type: 'publisher.trusted', key },
          ...by(caller),
          names: { publisher },
        });
        return {};
      },
    },

    async 'publisher.revoke'({ publisher }, caller) {
      const found = installed.publishers().find(({ name }) => name === publisher);
      if (!found) throw new SallyportError('not_found', `There is no publisher "${publisher}".`);
      const theirs = installed
        .all()
        .filter(({ publicKey, revoked }) => publicKey === found.publicKey && !revoked);
      await Promise.all([
        ...theirs.map((extension) => revoke(extension, caller)),
        installed.distrust(found, by(caller)),
      ]);
      return {};
    },

    'extension.install': installHandler(parts),

    async 'extension.revoke'({ extension }, caller) {
      await revoke(required(extension), caller);
      return {};
    },

    'extension.remove': {
      state: ({ extension }) => required(extension).signed?.signature ?? null,
      preview({ extension }) {
        const { signed } = required(extension);
        const rules = signed?.manifest.rules ?? [];
        const gone = (subject: string, before: string) => ({ subject, before, after: null });
        const loosens = !signed || rules.length > 0;
        return {
          description: `Remove the extension ${extension}.`,
          diff: [
            gone('Extension', extension),
            ...rules.map((rule) => gone(`Rule "${rule.name}"`, describeRule(rule))),
          ],
          warnings: loosens ? ['What only its rules deny will no longer be denied.'] : [],
        };
      },
      apply({ extension }, caller) {
        const connector = connectorOf(extension);
        deleteExtension.run(extension);
        installed.changed();
        log.append({ event: { type: 'extension.removed' }, ...by(caller), names: { extension } });
        ledger.afterCommit(() => void retrievers.kill(extension));
        if (connector) {
          registry.remove(connector, by(caller));
          ledger.afterCommit(() => void servers.kill(connector));
        }
        return {};
      },
    },
  };
}
