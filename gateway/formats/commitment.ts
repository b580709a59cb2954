import { sha256Base64 } from '#crypto';

/** A salt is 18 random bytes in base64. Its fixed length keeps it apart from the value. */
export const SALT_CHARS = 24;

/** Binds a value, given as RFC 8785 text, and gives nothing away until the salt is disclosed. */
export function commitmentTo(salt: string, canonicalValue: string): string {
  return sha256Base64(salt + canonicalValue);
}
