import { randomBytes, scrypt, type KeyObject } from 'node:crypto';
import { signingKeyBytes, signingKeyFrom } from './ed25519.ts';
import { KEY_BYTES, seal, unseal } from './sealing.ts';

/** OWASP's minimum for scrypt, with r = 8 and p = 1. It takes 128 MiB. */
export const DEFAULT_SCRYPT_COST = 2 ** 17;

interface Stretching {
  kdf: 'scrypt';
  N: number;
  r: number;
  p: number;
  salt: string;
}

/** What a user's passphrase opens. Opening it is also the check of the passphrase. */
export interface Keyring extends Stretching {
  sealed: string;
}

export interface Keys {
  vaultKey: Buffer;
  signingKey: KeyObject;
}

/** A passphrase after the slow step, ready to seal a keyring inside a transaction. */
export interface Stretched {
  stretching: Stretching;
  key: Buffer;
}

/** Keyboards and systems differ in how they compose accents (NIST SP 800-63B, 5.1.1.2). */
function normalised(passphrase: string): string {
  return passphrase.normalize('NFKC');
}

export function isSamePassphrase(one: string, other: string): boolean {
  return normalised(one) === normalised(other);
}

function stretchAs({ N, r, p, salt }: Stretching, passphrase: string): Promise<Buffer> {
  const typed = normalised(passphrase);
  const options = { N, r, p, maxmem: 256 * N * r };
  return new Promise((resolve, reject) => {
    scrypt(typed, Buffer.from(salt, 'base64'), KEY_BYTES, options, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function stretch(passphrase: string, cost: number): Promise<Stretched> {
  const salt = randomBytes(16).toString('base64');
  const stretching: Stretching = { kdf: 'scrypt', N: cost, r: 8, p: 1, salt };
  return { stretching, key: await stretchAs(stretching, passphrase) };
}

export function sealKeyring({ stretching, key }: Stretched, userId: string, keys: Keys): Keyring {
  const plain = Buffer.concat([keys.vaultKey, signingKeyBytes(keys.signingKey)]);
  return { ...stretching, sealed: seal(key, `keyring:${userId}`, plain).toString('base64') };
}

export async function openKeyring(
  keyring: Keyring,
  userId: string,
  passphrase: string,
): Promise<Keys | undefined> {
  const key = await stretchAs(keyring, passphrase);
  const plain = unseal(key, `keyring:${userId}`, Buffer.from(keyring.sealed, 'base64'));
  if (!plain) return undefined;
  return {
    vaultKey: plain.subarray(0, KEY_BYTES),
    signingKey: signingKeyFrom(plain.subarray(KEY_BYTES)),
  };
}
