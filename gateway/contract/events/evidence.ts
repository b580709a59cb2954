import { z } from 'zod';
import { acceptanceOutcome } from '../acceptance.ts';
import { count, digest } from '../names.ts';

export const evidenceEvents = {
  /** The last event of a register. `events` counts the session's events before this one. */
  'register.exported': { events: count },
  /** An export that held the events from `from` up to `to` reached the disk, signed at `head`. */
  'log.exported': {
    from: count,
    to: count,
    head: z.strictObject({ size: count, root: z.base64() }),
  },
  /** Retention removed the body of every event before `before`, but for `kept` lasting ones. */
  'log.pruned': { before: count, kept: count },
  /** `digest` is the SHA-256 of the RFC 8785 form of the doctor's report. */
  'acceptance.signed': { digest, outcome: acceptanceOutcome },
  /** The key before it signed `rotationStatement`, and is good for nothing after this event. */
  'key.rotated': { signingKey: z.base64(), signature: z.base64() },
};
