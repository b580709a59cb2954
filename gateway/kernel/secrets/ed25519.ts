import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';

export function newSigningKey(): KeyObject {
  return generateKeyPairSync('ed25519').privateKey;
}

export function signingKeyBytes(key: KeyObject): Buffer {
  return key.export({ format: 'der', type: 'pkcs8' });
}

export function signingKeyFrom(bytes: Buffer): KeyObject {
  return createPrivateKey({ key: bytes, format: 'der', type: 'pkcs8' });
}
