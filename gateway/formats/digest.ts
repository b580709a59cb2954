import { canonicalJson } from './canonical-json.ts';
import { sha256Hex } from '#crypto';

/** SHA-256 of a value's RFC 8785 bytes, in hexadecimal. */
export function digestOf(value: unknown): string {
  return sha256Hex(canonicalJson(value));
}
