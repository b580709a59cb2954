import { createCipheriv, createDecipheriv, createHmac } from 'node:crypto';
import type { Json } from '../../contract/json.ts';
import { MASKED_PREFIX } from '../../contract/labels.ts';

// A reference is one AES block: 4 bytes of field, 6 of row, and 6 of zeros that expose a forgery.
// With a single block there is nothing to chain, so ECB is the plain cipher here.
const CIPHER = 'aes-256-ecb';
const BLOCK_BYTES = 16;
const LAST_ROW = 2 ** 48 - 1;

function keyFor(maskKey: Buffer, kb: string): Buffer {
  return createHmac('sha256', maskKey).update(kb).digest();
}

/** Whatever the actuator put in place of the row's number, none of it can be read from this. */
export function masker(maskKey: Buffer, kb: string): (field: number, row: Json) => string {
  const cipher = createCipheriv(CIPHER, keyFor(maskKey, kb), null).setAutoPadding(false);
  return (field, row) => {
    const isRow = typeof row === 'number' && Number.isInteger(row) && row >= 0 && row < LAST_ROW;
    const block = Buffer.alloc(BLOCK_BYTES);
    block.writeUInt32BE(field);
    block.writeUIntBE(isRow ? row : LAST_ROW, 4, 6);
    return MASKED_PREFIX + cipher.update(block).toString('base64url');
  };
}

export function openReference(maskKey: Buffer, kb: string, reference: string) {
  const sealed = Buffer.from(reference.slice(MASKED_PREFIX.length), 'base64url');
  if (!reference.startsWith(MASKED_PREFIX) || sealed.length !== BLOCK_BYTES) return undefined;
  const decipher = createDecipheriv(CIPHER, keyFor(maskKey, kb), null).setAutoPadding(false);
  const block = decipher.update(sealed);
  const row = block.readUIntBE(4, 6);
  const isGenuine = block.readUIntBE(10, 6) === 0 && row !== LAST_ROW;
  return isGenuine ? { field: block.readUInt32BE(), row } : undefined;
}
