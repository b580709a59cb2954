import { createHmac, randomBytes, type KeyObject } from 'node:crypto';
import { SallyportError } from '../../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { newSigningKey, signingKeyBytes, signingKeyFrom } from './ed25519.ts';
import { deriveKey, KEY_BYTES, seal, unseal } from './sealing.ts';

const ROOT_SECRET = 'root-secret';
const SIGNING_KEY = 'signing-key';

const CONNECTOR = 'connector:';

export type Vault = ReturnType<typeof createVault>;

/** Locked until the first sign-in. Whatever writes must be called inside a commit. */
export function createVault({ db, ...ledger }: Ledger) {
  const select = db.prepare<[string], Buffer>('SELECT sealed FROM vault WHERE name = ?').pluck();
  const insert = db.prepare('INSERT OR REPLACE INTO vault (name, sealed, action) VALUES (?, ?, ?)');
  const remove = db.prepare('DELETE FROM vault WHERE action = ?');
  const holders = db
    .prepare<[], string>('SELECT DISTINCT action FROM vault WHERE action IS NOT NULL')
    .pluck();
  let unlockedKey: Buffer | undefined;

  function key(): Buffer {
    if (unlockedKey) return unlockedKey;
    throw new SallyportError('workspace_locked', 'The vault is locked until a person signs in.');
  }

  function read(name: string): Buffer {
    const sealed = select.get(name);
    const plain = sealed && unseal(key(), `vault:${name}`, sealed);
    if (plain) return plain;
    throw new SallyportError('tampered', `The vault's entry ${name} is missing or damaged.`);
  }

  function write(name: string, plain: Buffer, actionId: string | null = null): void {
    insert.run(name, seal(key(), `vault:${name}`, plain), actionId);
  }

  const keys = ledger.cached(() => {
    const root = read(ROOT_SECRET);
    return {
      signingKey: signingKeyFrom(read(SIGNING_KEY)),
      registerHmacKey: deriveKey(root, 'register-hmac'),
      rowKey: deriveKey(root, 'ledger-rows'),
      maskKey: deriveKey(root, 'masked-references'),
    };
  });

  function rotateSigningKey(): KeyObject {
    const signingKey = newSigningKey();
    write(SIGNING_KEY, signingKeyBytes(signingKey));
    keys.drop();
    return signingKey;
  }

  return {
    key,
    keys: () => keys.get(),
    isUnlocked: () => unlockedKey !== undefined,
    unlock: (vaultKey: Buffer) => void (unlockedKey = vaultKey),
    rotateSigningKey,
    initialise(): void {
      unlockedKey = randomBytes(KEY_BYTES);
      write(ROOT_SECRET, randomBytes(KEY_BYTES));
      rotateSigningKey();
    },
    /** Vouches for text in the ledger, so that an edit to the file shows. */
    mac: (text: string) => createHmac('sha256', keys.get().rowKey).update(text).digest('base64'),
    keepSecret(actionId: string, handle: string, secret: string): void {
      write(handle, Buffer.from(secret), actionId);
    },
    secret: (handle: string) => read(handle).toString(),
    dropSecrets: (actionId: string) => void remove.run(actionId),
    actionsWithSecrets: () => holders.all().filter((holder) => !holder.startsWith(CONNECTOR)),
    /** They last as long as their connector. `keep` and `drop` are called inside a commit. */
    connectorSecrets: {
      keep: (id: number, name: string, secret: string) =>
        void write(`${CONNECTOR}${id}:${name}`, Buffer.from(secret), CONNECTOR + id),
      get: (id: number, name: string) => read(`${CONNECTOR}${id}:${name}`).toString(),
      drop: (id: number) => void remove.run(CONNECTOR + id),
    },
  };
}
