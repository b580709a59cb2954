import { z } from 'zod';
import type { AuditEvent } from '../contract/event.ts';
import { jsonObject, type JsonObject } from '../contract/json.ts';
import { count, digest, id, instant } from '../contract/names.ts';
import { sha256Hex } from '#crypto';
import { SALT_CHARS } from './commitment.ts';

export const REGISTER_FORMAT = 'sallyport.register.v1';
export const LOG_FORMAT = 'sallyport.log.v1';
export const BUNDLE_FORMAT = 'sallyport.bundle.v1';

export const hash = z.string().regex(/^[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=$/, 'must be a hash');
const salt = z.string().length(SALT_CHARS);

/** One position in the log. With `leaf` alone, it stands for an event that is left out. */
export const entry = z.strictObject({
  leaf: hash,
  event: jsonObject.optional(),
  names: jsonObject.optional(),
  salt: salt.optional(),
  manifest: jsonObject.optional(),
  released: z.strictObject({ salt, value: z.unknown() }).optional(),
});
export type Entry = z.infer<typeof entry>;

/** An event whose shape is known, with what was disclosed beside it. */
export interface NamedEvent {
  event: AuditEvent;
  names?: JsonObject;
}

const signature = z.strictObject({ keyId: z.string(), value: z.string() });

export const registerFile = z.strictObject({
  register: z.strictObject({
    format: z.literal(REGISTER_FORMAT),
    workspace: id,
    session: id,
    hmacKeyId: digest,
    checkpoint: z.string(),
    /** The keys, users and policy that the session's events refer to. */
    context: z.array(entry),
    events: z.array(entry),
    /** The roots of the subtrees that lie between the entries, from left to right. */
    proof: z.array(hash),
    summary: jsonObject,
  }),
  signatures: z.strictObject({
    hmacSha256: signature.extend({ endorsement: z.string() }),
    ed25519: signature,
  }),
});
export type RegisterFile = z.infer<typeof registerFile>;

/** The first line of a log export or a bundle. */
export const exportHeader = z.strictObject({
  format: z.enum([LOG_FORMAT, BUNDLE_FORMAT]),
  checkpoint: z.string(),
  /** Outside this range, only lasting events have their bodies. */
  from: count,
  to: count,
  period: z.strictObject({ from: instant.optional(), to: instant.optional() }).optional(),
});
export type ExportHeader = z.infer<typeof exportHeader>;

export const checkpointLine = z.strictObject({ checkpoint: z.string() });

/** The last line. It accounts for all that could be left out without changing the tree's root. */
export const exportSeal = z.strictObject({
  seal: z.strictObject({
    lasting: count,
    extras: z.string(),
    /** Sessions of a bundle's period that are too long for a register, or partly expired. */
    withoutRegister: z.array(id),
  }),
  signature: z.string(),
});

export type Extra = 'checkpoint' | 'register' | 'manifest' | 'released';

/** Folds into a seal's `extras` that something of this kind goes with the event at `seq`. */
export function withExtra(extras: string, kind: Extra, seq: number, note = ''): string {
  return sha256Hex(`${extras} ${kind} ${seq} ${note}`);
}
