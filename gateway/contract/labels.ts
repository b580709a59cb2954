import { z } from 'zod';

export const visibility = z.enum(['visible', 'masked', 'hidden']);
export type Visibility = z.infer<typeof visibility>;

export interface SourceLabel {
  /** Unique in its knowledgebase, and never reused. */
  id: number;
  name: string;
  kind: 'table' | 'document';
  /** The reader groups that may read it. Empty means everyone. */
  readers: string[];
  /** For a document: a person has said that its text does not taint. */
  trusted: boolean;
}

export interface FieldLabel {
  /** Unique in its knowledgebase, never reused, and below 2^32. */
  id: number;
  source: number;
  name: string;
  visibility: Visibility;
  /** Special-category data never reaches an agent, whatever `visibility` says. */
  special: boolean;
  /** It started masked, and a person made it visible. So its values are not redacted either. */
  unmasked?: boolean;
  freeText: boolean;
  trusted: boolean;
}

/** One knowledgebase's labels, as approved cards set them. */
export interface Labels {
  sources: SourceLabel[];
  fields: FieldLabel[];
}

/** What one caller may not read. Queries compile against it, so sums and totals are right. */
export interface View {
  agent: boolean;
  /** These, and all that derives from them, do not exist for this caller. */
  forbiddenSources: number[];
  hiddenFields: number[];
  /**
   * These may be selected, but never used to filter, sort, group or join. In place of the value,
   * the actuator returns the row's number, which release seals into an opaque reference.
   */
  maskedFields: number[];
}

/** Where one list of data in a result came from. What names no source is withheld. */
export type Provenance =
  | {
      kind: 'rows';
      /** Every source that the rows derive from, through filters and links too. */
      sources: number[];
      types: string[];
      /** For each column, the fields that it derives from (none for a count of objects). */
      columns: Record<string, number[]>;
    }
  | {
      kind: 'passages';
      /** One for each item of the list, in order. */
      items: { source: number; passage: number }[];
    };

/** How a masked value starts. `value.reveal` resolves one for a person who may read it. */
export const MASKED_PREFIX = 'masked:';
