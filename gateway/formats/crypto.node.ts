import {
  createHmac,
  createPrivateKey,
  createPublicKey,
  hash,
  sign,
  verify,
  type KeyObject,
} from 'node:crypto';
import type { Signer } from './checkpoint.ts';

export function sha256Hex(data: string | Uint8Array): string {
  return hash('sha256', data, 'hex');
}

export function sha256Base64(data: string | Uint8Array): string {
  return hash('sha256', data, 'base64');
}

const children = Buffer.alloc(65, 1);

/** An RFC 6962 interior node. Hashes stay strings, which cost far less to make than buffers. */
export function hashChildren(left: string, right: string): string {
  children.write(left, 1, 'base64');
  children.write(right, 33, 'base64');
  return sha256Base64(children);
}

export function hmacSha256(key: Uint8Array, data: Uint8Array): Uint8Array {
  return createHmac('sha256', key).update(data).digest();
}

/** Importing a key adds a third to a check, and one key often signs many times in a row. */
let lastKey: { x: string; imported: KeyObject } | undefined;

export function verifyEd25519(key: Uint8Array, data: Uint8Array, signature: Uint8Array): boolean {
  const x = Buffer.from(key).toString('base64url');
  if (lastKey?.x !== x) {
    const jwk = { kty: 'OKP', crv: 'Ed25519', x };
    lastKey = { x, imported: createPublicKey({ key: jwk, format: 'jwk' }) };
  }
  return verify(null, data, lastKey.imported, signature);
}

/** In base64, as events and files hold a signature. */
export function signWith(signingKey: KeyObject, statement: Uint8Array): string {
  return sign(null, statement, signingKey).toString('base64');
}

/** The raw 32 bytes of a signing key's public half, in base64, as events hold it. */
export function publicKeyOf(signingKey: KeyObject): string {
  const { x = '' } = createPublicKey(signingKey).export({ format: 'jwk' });
  return Buffer.from(x, 'base64url').toString('base64');
}

/** RFC 8410: what goes before a 32-byte Ed25519 seed to make it a PKCS #8 key. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export function signerFromSeed(seed: Uint8Array): Signer {
  const key = Buffer.concat([PKCS8_PREFIX, seed]);
  return signerOf(createPrivateKey({ key, format: 'der', type: 'pkcs8' }));
}

export function signerOf(signingKey: KeyObject): Signer {
  return { publicKey: publicKeyOf(signingKey), sign: (data) => sign(null, data, signingKey) };
}
