import type { Extraction } from '../drawer/extraction.ts';
import type { Knowledge } from '../knowledge/knowledge.ts';

/** The knowledgebases, with the model's work before each extraction. The drawer is made after them. */
export function withExtraction(knowledge: Knowledge, extraction: () => Extraction): Knowledge {
  return {
    ...knowledge,
    preview: (steps, call) => extraction().preview(knowledge, steps, call),
    apply: (steps, dispatch) => extraction().apply(knowledge, steps, dispatch),
    async discard(actionId) {
      await Promise.all([knowledge.discard(actionId), extraction().forget(actionId)]);
    },
  };
}
