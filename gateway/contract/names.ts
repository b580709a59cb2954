import { z } from 'zod';
import { GATE_LIMITS } from './limits.ts';

/** A name that a person chooses and others must recognise, so none of it may be invisible. */
export const plainName = z
  .string()
  .min(1)
  .max(GATE_LIMITS.nameChars)
  .regex(/^[^\p{C}\p{Zl}\p{Zp}]*$/u, 'must not hold control or invisible characters')
  .regex(/^\S(.*\S)?$/u, 'must not start or end with a space');

/** Names that a person could mistake for one another have the same fold. */
export function foldName(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

/** An id that Sallyport made, such as `act_…`, `ses_…` or `usr_…`. */
export const id = z.string().min(1).max(64);
export const digest = z.string().regex(/^[0-9a-f]{64}$/, 'must be 64 hexadecimal digits');
export const filePath = z
  .string()
  .min(1)
  .max(4096)
  .regex(/^[^\0]*$/, 'must not hold NUL');
export const instant = z.iso.datetime();
export const count = z.int().nonnegative();
export const note = z.string().max(GATE_LIMITS.reasonChars);
export const nothing = z.strictObject({});

export const SYSTEM_ACTOR = 'system';
export const RECOVERY_ACTOR = 'system:recovery';
export function agentActor(sessionId: string): string {
  return `system:fde:${sessionId}`;
}
