import { z } from 'zod';
import { connectorEvents } from './events/connectors.ts';
import { drawerEvents } from './events/drawer.ts';
import { evidenceEvents } from './events/evidence.ts';
import { kernelEvents } from './events/kernel.ts';
import type { Json, JsonObject } from './json.ts';
import { count, id, instant } from './names.ts';

/** The fields of each type of event: opaque ids, counts and hashes, and never user text. */
export const eventFields = {
  ...kernelEvents,
  ...evidenceEvents,
  ...drawerEvents,
  ...connectorEvents,
};
export type EventType = keyof typeof eventFields;

export const envelope = z.object({
  v: z.literal(1),
  /** Its position in the log, from 0. Order comes from this, never from `at`. */
  seq: count,
  at: instant,
  /** A user's id, `system:fde:<session id>`, `system:recovery` or `system`. */
  actor: z.string(),
  session: id.optional(),
  /** Its position among its session's events, from 0. */
  n: count.optional(),
  action: id.optional(),
  /** Salted commitments by label. `names` is the one to the names kept beside the event. */
  commitments: z.record(z.string(), z.base64()).optional(),
});

/** Zod reads a shape with no fields as one that forbids every key, `type` too. */
type Fields<Shape extends z.ZodRawShape> = keyof Shape extends never
  ? unknown
  : z.infer<z.ZodObject<Shape>>;

export type EventBody = {
  [Type in EventType]: { type: Type } & Fields<(typeof eventFields)[Type]>;
}[EventType];

export type AuditEvent = z.infer<typeof envelope> & EventBody;
export type EventOf<Type extends EventType> = Extract<AuditEvent, { type: Type }>;

/** An event as it is handed to the log, which numbers it, dates it and makes its commitments. */
export interface EventDraft {
  event: EventBody;
  actor: string;
  session?: string;
  action?: string;
  /** Names as they are now. Kept beside the event, and disclosed in exports. */
  names?: JsonObject;
  /** Values to commit to, by label. The log keeps their salts and not the values. */
  contents?: Record<string, Json | undefined>;
}
