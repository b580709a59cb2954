import { z } from 'zod';
import { count } from '../names.ts';
import { read } from '../operation.ts';
import { knowledgeRead } from './access.ts';
import { change } from './changes.ts';
import { linkShape, onBranch, typeShape } from './ontology.ts';

/** Why it is suggested, in counts and names but never values. What is already set has none. */
const evidence = z.string().optional();

export const suggestOperations = {
  'ontology.suggest': read({
    summary: 'Find keys and links in the data. Pass `changes` to ontology.correct to apply them.',
    ...knowledgeRead,
    input: z.strictObject(onBranch),
    result: z.strictObject({
      changes: z.array(change),
      /** Changes beyond what one correction may hold. Apply these, and ask again. */
      changesLeft: count.optional(),
      links: z.array(linkShape.extend({ evidence })),
      types: z.array(typeShape.extend({ evidence })),
    }),
  }),
};
