import { z } from 'zod';
import { count, digest } from '../names.ts';

export const drawerEvents = {
  /** `model` is the file's SHA-256. Names: `model`. */
  'model.set': { model: digest, change: z.enum(['added', 'default', 'revoked']) },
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
