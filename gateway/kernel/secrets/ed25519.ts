import { createPrivateKey, generateKeyPairSync, sign, type KeyObject } from 'node:crypto';
import { verifyEd25519 } from '../../formats/crypto.node.ts';

export function newSigningKey(): KeyObject {
  return generateKeyPairSync('ed25519').privateKey;
}

export function signingKeyBytes(key: KeyObject): Buffer {
  return key.export({ format: 'der', type: 'pkcs8' });
}

export function signingKeyFrom(bytes: Buffer): KeyObject {
  return createPrivateKey({ key: bytes, format: 'der', type: 'pkcs8' });
}

export function signWith(key: KeyObject, statement: Uint8Array): string {
  return sign(null, statement, key).toString('base64');
}

export function isSignedBy(publicKey: string, statement: Uint8Array, signature: string): boolean {
  return verifyEd25519(
    Buffer.from(publicKey, 'base64'),
    statement,
    Buffer.from(signature, 'base64'),
  );
}
