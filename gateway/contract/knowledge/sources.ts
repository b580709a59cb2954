import { z } from 'zod';
import { cell } from '../json.ts';
import { visibility } from '../labels.ts';
import { KNOWLEDGE_LIMITS } from '../limits.ts';
import { count, digest, filePath, instant, plainName } from '../names.ts';
import { existingName, kb, typeName } from './ontology.ts';
import { columnType, readingChoices, readingQuestion } from './reading.ts';

const importMode = z.enum(['replace', 'append', 'upsert']);
export type ImportMode = z.infer<typeof importMode>;

export const readers = z.array(plainName).max(100).describe('Reader groups; none means everyone');

export const columnLabels = z.strictObject({
  visibility,
  special: z.boolean(),
  freeText: z.boolean(),
  trusted: z.boolean(),
});
export type ColumnLabels = z.infer<typeof columnLabels>;

const fileChoices = {
  into: typeName.optional().describe('An existing type that takes the rows'),
  mode: importMode.optional(),
  ...readingChoices.shape,
  readers: readers.optional(),
  trusted: z.boolean().optional().describe("A document's text does not taint a session"),
};

export const importInput = z.strictObject({
  kb,
  path: filePath.describe('A file or a folder'),
  ...fileChoices,
  /** Choices for single files, by their `file` on the card. They override those above. */
  files: z
    .array(z.strictObject({ file: filePath, skip: z.boolean().optional(), ...fileChoices }))
    .max(KNOWLEDGE_LIMITS.filesPerImport)
    .optional(),
  /** Choices for single columns. Without `file` or `table`, for each column of that name. */
  columns: z
    .array(
      columnLabels.partial().extend({
        file: filePath.optional(),
        table: existingName.optional(),
        column: existingName,
      }),
    )
    .optional(),
});
export type ImportInput = z.infer<typeof importInput>;

export const source = z.strictObject({
  id: count,
  name: z.string(),
  kind: z.enum(['table', 'document']),
  status: z.enum(['ready', 'refused', 'replaced', 'withdrawn', 'purged']),
  reason: z.string().optional(),
  rows: count.optional(),
  passages: count.optional(),
  types: z.array(z.string()).optional(),
  notes: z.array(z.string()).optional(),
  sha256: digest.optional(),
  sizeBytes: count,
  importedAt: instant,
});
export type Source = z.infer<typeof source>;

export const sourceReference = z
  .union([existingName, count])
  .describe("A source's name, or its id where two share a name");

const cardTable = z.strictObject({
  /** The table's own name: the file's without its extension, or `Book.Sheet`. */
  table: z.string(),
  caption: z.string().optional(),
  questions: z.array(readingQuestion),
  /** The type that it makes, or with `mode` the type that it goes into. */
  type: z.string(),
  mode: importMode.optional(),
  rows: count,
  changes: z
    .strictObject({ added: count, changed: count, removed: count, conflicts: count })
    .optional(),
  /** An existing type with the same columns. */
  suggestedInto: z.string().optional(),
  columns: z.array(
    columnLabels.extend({
      name: z.string(),
      type: columnType,
      empty: count,
      examples: z.array(cell),
      /** Why it starts masked or hidden. */
      reason: z.string().optional(),
      /** Its labels are looser than Sallyport proposed. */
      loosened: z.boolean(),
    }),
  ),
});
export type CardTable = z.infer<typeof cardTable>;

const cardFile = source
  .pick({ name: true, kind: true, reason: true, passages: true, sha256: true, sizeBytes: true })
  .extend({
    /** The `path` of its import, since a plan may hold several. */
    from: z.string(),
    /** Its path inside the imported folder. */
    file: z.string(),
    status: z.enum(['ready', 'refused']),
    notes: z.array(z.string()),
    readers: z.array(z.string()),
    trusted: z.boolean(),
    tables: z.array(cardTable),
  });
export type CardFile = z.infer<typeof cardFile>;

/** The `preview.detail` of a card that imports. To edit the card, resubmit its input. */
export const importDetail = z.object({ files: z.array(cardFile) });
export type ImportDetail = z.infer<typeof importDetail>;
