import { z } from 'zod';
import { count, digest } from '../names.ts';

const contextKind = z.enum(['type', 'document', 'note']);

export const drawerEvents = {
  /** `model` is the file's SHA-256. Names: `model`. */
  'model.set': { model: digest, change: z.enum(['added', 'default', 'revoked']) },
  /** The person changed the context set. Names: `item`, a type or a document. Commits to a `note`. */
  'context.added': { kind: contextKind },
  'context.removed': { kind: contextKind },
  /** One turn's usage. */
  'turn.ended': {
    model: digest,
    outcome: z.enum(['answered', 'parked', 'stopped', 'failed']),
    promptTokens: count,
    generatedTokens: count,
    calls: count,
    credits: z.number(),
  },
};
