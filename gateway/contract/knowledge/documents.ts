import { z } from 'zod';
import { SEARCH_LIMITS } from '../limits.ts';
import { count } from '../names.ts';
import { read } from '../operation.ts';
import { knowledgeRead } from './access.ts';
import { kb } from './ontology.ts';
import { sourceReference } from './sources.ts';

/** A piece of a document, with all that is needed to cite it and to find it again. */
export const citedPassage = z.strictObject({
  source: z.string(),
  sourceId: count,
  /** Its place in the document, from 1. */
  passage: count,
  page: count.optional(),
  heading: z.string().optional(),
  text: z.string(),
});
export type CitedPassage = z.infer<typeof citedPassage>;

export const documentOperations = {
  'document.search': read({
    summary: 'Find the passages of documents that best match some words, with where each stands.',
    ...knowledgeRead,
    data: ['hits'],
    input: z.strictObject({
      kb,
      query: z.string().max(SEARCH_LIMITS.queryChars).describe('Words, or a "phrase in quotes"'),
      source: sourceReference.optional(),
      limit: z.int().min(1).max(SEARCH_LIMITS.hits).optional(),
    }),
    result: z.strictObject({ hits: z.array(citedPassage) }),
  }),
  'document.read': read({
    summary: 'Read one passage of a document, and those around it.',
    ...knowledgeRead,
    data: ['passages'],
    input: z.strictObject({
      kb,
      source: sourceReference,
      passage: z.int().min(1).optional().describe('Its number; the first if left out'),
      around: count.max(SEARCH_LIMITS.neighbours).optional().describe('How many more on each side'),
    }),
    result: z.strictObject({ passages: z.array(citedPassage), lastPassage: count }),
  }),
};
