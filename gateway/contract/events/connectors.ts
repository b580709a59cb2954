import { z } from 'zod';
import { count, digest } from '../names.ts';

export const connectorEvents = {
  /** Names: `connector`. */
  'connector.added': {},
  'connector.removed': {},
  /** `pin` is the hash of the tool's definition. Names: `operation`, and a review's `terms`. */
  'tool.reviewed': { pin: digest, tier: z.literal([1, 2, 3]), trusted: z.boolean() },
  'tool.suspended': { pin: digest },
  'tool.withdrawn': { pin: digest },
  /** `key` is the publisher's Ed25519 key. Names: `publisher`. */
  'publisher.trusted': { key: z.base64() },
  'publisher.revoked': { key: z.base64() },
  /** Names: `extension`, and when it is installed, its whole `manifest` and its `kbs`. */
  'extension.installed': { bundle: digest, key: z.base64() },
  'extension.revoked': {},
  'extension.removed': {},
  /** Documents that a retriever's process is about to be given. Names: `extension`, `kb`. */
  'retriever.given': { sources: z.array(count), passages: count },
};
