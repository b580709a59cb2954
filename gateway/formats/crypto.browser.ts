import { ed25519 } from '@noble/curves/ed25519.js';
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { concatBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { base64, hex } from '@scure/base';
import type { Signer } from './checkpoint.ts';

// Web Crypto is asynchronous, which would cost a promise for each of millions of hashes.
function digest(data: string | Uint8Array): Uint8Array {
  return sha256(typeof data === 'string' ? utf8ToBytes(data) : data);
}

export function sha256Hex(data: string | Uint8Array): string {
  return hex.encode(digest(data));
}

export function sha256Base64(data: string | Uint8Array): string {
  return base64.encode(digest(data));
}

export function hashChildren(left: string, right: string): string {
  return sha256Base64(concatBytes(Uint8Array.of(1), base64.decode(left), base64.decode(right)));
}

export function hmacSha256(key: Uint8Array, data: Uint8Array): Uint8Array {
  return hmac(sha256, key, data);
}

export function verifyEd25519(key: Uint8Array, data: Uint8Array, signature: Uint8Array): boolean {
  return ed25519.verify(signature, data, key, { zip215: false });
}

export function signerFromSeed(seed: Uint8Array): Signer {
  const publicKey = base64.encode(ed25519.getPublicKey(seed));
  return { publicKey, sign: (data) => ed25519.sign(data, seed) };
}
