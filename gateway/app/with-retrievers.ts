import type { Connectors } from '../connectors/connectors.ts';
import type { Knowledge } from '../knowledge/knowledge.ts';

/** The knowledgebases, with the retrievers' hits in each search. The connectors are made after them. */
export function withRetrievers(knowledge: Knowledge, connectors: () => Connectors): Knowledge {
  return {
    ...knowledge,
    async read(step, call) {
      return connectors().joinRetrievers(step, call, await knowledge.read(step, call));
    },
  };
}
