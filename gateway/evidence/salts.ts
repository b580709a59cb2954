import { randomBytes } from 'node:crypto';
import { SALT_CHARS } from '../formats/commitment.ts';

const POOL_BYTES = 18 * 256;
let pool = '';
let used = 0;

/** Drawn from a pool, because one call for random bytes costs more than hashing an event. */
export function freshSalt(): string {
  if (used === pool.length) {
    pool = randomBytes(POOL_BYTES).toString('base64');
    used = 0;
  }
  used += SALT_CHARS;
  return pool.slice(used - SALT_CHARS, used);
}

/** The order of an event's stored salts. The one that every export discloses comes first. */
export function inSaltOrder(labels: string[]): string[] {
  const others = labels.filter((label) => label !== 'names').sort();
  return others.length === labels.length ? others : ['names', ...others];
}

export function saltFor(label: string, commitments: object, salts: string): string {
  const start = inSaltOrder(Object.keys(commitments)).indexOf(label) * SALT_CHARS;
  return salts.slice(start, start + SALT_CHARS);
}
