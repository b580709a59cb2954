import type {
  ColumnType,
  ReadingChoices,
  ReadingQuestion,
} from '../../contract/knowledge/reading.ts';
import type { FieldLabel } from '../../contract/labels.ts';

export interface StagedFile {
  /** Where the bytes are. */
  path: string;
  /** The name that the user knows it by. Its extension picks the reader. */
  name: string;
}

/**
 * A cell as SQLite stores it. An empty cell is null, a boolean is 0 or 1, a date is `YYYY-MM-DD`
 * and a datetime is `YYYY-MM-DD HH:MM:SS`, with a fraction of a second where there is one.
 */
export type Value = string | number | null;

export interface Column {
  /** The header, made non-empty and unique, also without regard to case. */
  name: string;
  type: ColumnType;
}

interface ColumnProfile {
  nulls: number;
  /** The length of the longest value of a text column; otherwise 0. */
  longestChars: number;
}

export interface ProposedLabel extends Pick<FieldLabel, 'visibility' | 'special' | 'freeText'> {
  /** Why it is masked or hidden, such as "phone numbers". */
  reason?: string;
}

export interface ProfiledColumn extends Column {
  profile: ColumnProfile;
  label: ProposedLabel;
}

/** How a table spells its dates and numbers. */
export interface Conventions {
  /** What its own values leave no doubt of. */
  proven: Pick<ReadingChoices, ReadingQuestion['choice']>;
  /** What was asked about or assumed, and would change its values. */
  open: ReadingQuestion['choice'][];
}

export interface TableSummary {
  columns: ProfiledColumn[];
  rows: number;
  /** Titles above the header and notes below the last row. These are data, as cells are. */
  caption?: string;
  /** What was done to read the file. Notes and questions hold no values from the data. */
  notes: string[];
  questions: ReadingQuestion[];
  conventions: Conventions;
}

export interface RowSink {
  /**
   * Comes before any rows. Types are first judged from the top of the table, so that most files
   * take one pass. If a later row proves them wrong, this is called again: drop what you have.
   */
  begin(columns: Column[]): void;
  /** Each row has one value for each column. Throw to cancel the scan. */
  rows(rows: Value[][], fractionDone: number): void;
}

export interface Table {
  /** The file's name without its extension; in a workbook of several sheets, `Book.Sheet`. */
  name: string;
  /** Streams the rows and sums them up. The same bytes and choices give the same result. */
  scan(sink?: RowSink): Promise<TableSummary>;
}

export interface Passage {
  text: string;
  /** From 1, in a PDF. */
  page?: number;
  /** The headings that it stands under, outermost first, joined by " > ". */
  heading?: string;
}

export type Content =
  { kind: 'tables'; tables: Table[] } | { kind: 'document'; passages: Passage[]; notes: string[] };
