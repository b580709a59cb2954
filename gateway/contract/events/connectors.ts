import { z } from 'zod';
import { digest } from '../names.ts';

export const connectorEvents = {
  /** Names: `connector`. */
  'connector.added': {},
  'connector.removed': {},
  /** `pin` is the hash of the tool's definition. Names: `operation`, and a review's `terms`. */
  'tool.reviewed': { pin: digest, tier: z.literal([1, 2, 3]), trusted: z.boolean() },
  'tool.suspended': { pin: digest },
  'tool.withdrawn': { pin: digest },
};
