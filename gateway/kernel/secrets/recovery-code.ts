import { randomInt } from 'node:crypto';
import { deriveKey, seal, unseal } from './sealing.ts';

/** Crockford's base 32. Eight groups of four hold 160 bits, so no slow hash is needed. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const CONTEXT = 'recovery';

function keyFor(typed: string): Buffer {
  const code = typed.toUpperCase().replace(/[\s-]/g, '').replace(/O/g, '0').replace(/[IL]/g, '1');
  return deriveKey(code, CONTEXT);
}

export function newRecoveryCode(vaultKey: Buffer): { code: string; sealed: string } {
  const group = () => Array.from({ length: 4 }, () => ALPHABET[randomInt(32)]).join('');
  const code = Array.from({ length: 8 }, group).join('-');
  return { code, sealed: seal(keyFor(code), CONTEXT, vaultKey).toString('base64') };
}

/** Returns the vault key. The code is read as a person copies it from paper. */
export function openWithRecoveryCode(sealed: string, typed: string): Buffer | undefined {
  return unseal(keyFor(typed), CONTEXT, Buffer.from(sealed, 'base64'));
}
