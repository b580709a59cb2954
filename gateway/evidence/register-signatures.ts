import { sign, subtle, type KeyObject } from 'node:crypto';
import { promisify } from 'node:util';
import { publicKeyOf, signWith } from '../formats/crypto.node.ts';
import { fingerprintOf, hmacKeyIdOf } from '../formats/keys.ts';
import { hmacStatement } from '../formats/statements.ts';

const HMAC = { name: 'HMAC', hash: 'SHA-256' };

/** A register may be long, so both passes over it run in the thread pool. */
export async function signRegister(
  bytes: Buffer<ArrayBuffer>,
  signingKey: KeyObject,
  hmacKey: Buffer,
) {
  const imported = await subtle.importKey('raw', new Uint8Array(hmacKey), HMAC, false, ['sign']);
  const [mac, signature] = await Promise.all([
    subtle.sign(HMAC, imported, bytes),
    promisify(sign)(null, bytes, signingKey),
  ]);
  const value = Buffer.from(mac).toString('base64');
  const endorsement = signWith(signingKey, hmacStatement(value));
  return {
    hmacSha256: { keyId: hmacKeyIdOf(hmacKey), value, endorsement },
    ed25519: { keyId: fingerprintOf(publicKeyOf(signingKey)), value: signature.toString('base64') },
  };
}
