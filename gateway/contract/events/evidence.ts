import { z } from 'zod';
import { count } from '../names.ts';

export const evidenceEvents = {
  /** The last event of a register. `events` counts the session's events before this one. */
  'register.exported': { events: count },
  /** An export that held the events from `from` up to `to` reached the disk. */
  'log.exported': { from: count, to: count },
  /** Retention removed the body of every event before `before`, but for `kept` lasting ones. */
  'log.pruned': { before: count, kept: count },
  /** The key before it signed `rotationStatement`, and is good for nothing after this event. */
  'key.rotated': { signingKey: z.base64(), signature: z.base64() },
};
