import type { ReadingChoices } from '../../contract/knowledge/reading.ts';
import type { Value } from './content.ts';

/** Cells as a file holds them: text, or a number where the format has numbers of its own. */
export type RawRow = Value[];

export interface RawBatch {
  rows: RawRow[];
  fractionDone: number;
}

/** What every table format is reduced to, before headers and types are looked for. */
export interface Grid {
  /** Every row, blank ones too. The caller may change them, and may read them again. */
  batches(): AsyncIterable<RawBatch> | Iterable<RawBatch>;
  /** Where a row, counted from 0, stands in the user's terms, such as "line 12". */
  place(rowIndex: number): Promise<string> | string;
  /** Set when the format itself names the columns. Then every row is data. */
  header?: string[];
  /** The decimal mark to assume for a number such as 1.234 when nothing else tells. */
  usualDecimalMark?: ReadingChoices['decimalMark'];
  notes: string[];
  /** What the file says of the table, apart from its rows. */
  caption?: string[];
  /** Its name within a file that holds several tables. */
  part?: string;
}

const BATCH_ROWS = 2000;

/** Batches of a list that is held in memory. `toRow` must make a new row each time. */
export function* batchesOf<Item>(
  items: Item[],
  toRow: (item: Item) => RawRow,
): Generator<RawBatch> {
  for (let start = 0; start < items.length; start += BATCH_ROWS) {
    const end = Math.min(start + BATCH_ROWS, items.length);
    yield { rows: items.slice(start, end).map(toRow), fractionDone: end / items.length };
  }
}

export function textOf(cell: Value | undefined): string {
  return String(cell ?? '').trim();
}

export function isFilled(cell: Value | undefined): boolean {
  return textOf(cell) !== '';
}

export function filledCells(row: RawRow): string[] {
  return row.map(textOf).filter(Boolean);
}
