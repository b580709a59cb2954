import { z } from 'zod';
import { DRAWER_LIMITS } from '../limits.ts';
import { count, note, nothing, plainName } from '../names.ts';
import { live, read } from '../operation.ts';
import { knowledgeRead, knowledgeWrite } from './access.ts';
import { branchName, kb } from './ontology.ts';
import { sourceReference } from './sources.ts';

export const BACKFILL = 'extraction.start';

const wantedProperty = z.strictObject({
  name: plainName,
  description: note.optional().describe('What the model should look for'),
});
export type WantedProperty = z.infer<typeof wantedProperty>;

export const backfill = z.strictObject({
  kb,
  type: plainName.describe('A new type, or an extracted one to fill again'),
  properties: z.array(wantedProperty).min(1).max(DRAWER_LIMITS.extractedProperties),
  branch: branchName.describe('Takes the results. It is made if it does not exist'),
  sources: z.array(sourceReference).min(1).optional().describe('Only these documents'),
});
export type Backfill = z.infer<typeof backfill>;

/** The `preview.detail` of a card that extracts. */
export const backfillDetail = z.object({
  documents: z.array(z.strictObject({ source: count, passages: count })),
});

/** One passage's values, in the order of the properties. The gateway adds these to an approved step. */
export interface Extracted {
  source: number;
  passage: number;
  values: (string | null)[];
}

export const extractionOperations = {
  'extraction.status': read({
    summary: 'Whether extraction from documents is switched on.',
    ...knowledgeRead,
    input: z.strictObject({ kb }),
    result: z.strictObject({ enabled: z.boolean() }),
  }),
  'extraction.enable': live({
    summary: 'Switch on extraction from documents. Undo switches it off.',
    ...knowledgeWrite,
    commitClass: 'extraction_enable',
    reversible: true,
    input: z.strictObject({ kb }),
    result: nothing,
  }),
  [BACKFILL]: live({
    summary:
      'Have the local model fill a type from documents, a row for each passage, on a branch.',
    ...knowledgeWrite,
    commitClass: 'backfill_start',
    reversible: true,
    input: backfill,
    result: z.strictObject({ branch: z.string(), type: z.string(), rows: count }),
  }),
};
