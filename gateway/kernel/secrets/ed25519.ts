import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { SallyportError } from '../../contract/errors.ts';

export function newSigningKey(): KeyObject {
  return generateKeyPairSync('ed25519').privateKey;
}

export function signingKeyBytes(key: KeyObject): Buffer {
  return key.export({ format: 'der', type: 'pkcs8' });
}

export function signingKeyFrom(bytes: Buffer): KeyObject {
  return createPrivateKey({ key: bytes, format: 'der', type: 'pkcs8' });
}

/** A key that an admin or a publisher made, in PEM form. */
export function signingKeyInPem(pem: string): KeyObject {
  try {
    const key = createPrivateKey(pem);
    if (key.asymmetricKeyType !== 'ed25519') throw new TypeError(key.asymmetricKeyType);
    return key;
  } catch (cause) {
    const message =
      'That is not a private key for Ed25519 with no passphrase. ' +
      'Make one with: openssl genpkey -algorithm ed25519';
    throw new SallyportError('invalid_input', message, { cause });
  }
}
