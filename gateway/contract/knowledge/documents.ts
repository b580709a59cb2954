import { z } from 'zod';
import type { Provenance, View } from '../labels.ts';
import { SEARCH_LIMITS } from '../limits.ts';
import { count } from '../names.ts';
import { read } from '../operation.ts';
import { knowledgeRead } from './access.ts';
import { kb } from './ontology.ts';
import { sourceReference } from './sources.ts';

/** A piece of a document, with all that is needed to cite it and to find it again. */
const citedPassage = z.strictObject({
  source: z.string(),
  sourceId: count,
  /** Its place in the document, from 1. */
  passage: count,
  page: count.optional(),
  heading: z.string().optional(),
  text: z.string(),
});
export type CitedPassage = z.infer<typeof citedPassage>;

export function provenanceOf(passages: CitedPassage[]): Provenance {
  const items = passages.map(({ sourceId, passage }) => ({ source: sourceId, passage }));
  return { kind: 'passages', items };
}

/** A run of one document's passages. */
export interface Span {
  source: number;
  first: number;
  last: number;
}

/** The documents in use that a view may read. A document's passages never change. */
export interface Documents {
  list(kb: string, view: View): Promise<(Span & { name: string })[]>;
  passages(kb: string, view: View, spans: Span[]): Promise<CitedPassage[]>;
}

/** How one retriever did. For an agent, no word of it is the retriever's. */
const retrieverNote = z.strictObject({
  name: z.string(),
  refused: count.optional().describe('Items that named no passage which you may read'),
  problem: z.string().optional().describe('Why it gave no hits'),
});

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
    result: z.strictObject({
      hits: z.array(citedPassage),
      retrievers: z.array(retrieverNote).optional(),
    }),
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
