import type { ColumnType, ReadingQuestion } from '../../contract/knowledge/reading.ts';
import type { Value } from './content.ts';

/** One way in which all the cells of a column may be spelled. */
export interface CellFormat {
  type: ColumnType;
  /** Returns undefined for a cell that is not spelled this way. */
  parse(text: string): Value | undefined;
  /** The convention that it assumes, where a rival format assumes another. */
  assumes?: { choice: ReadingQuestion['choice']; option: string };
  /** Completes a sentence that starts with the column's name. */
  note?: string;
}

export function isNumeric(type: ColumnType): boolean {
  return type === 'integer' || type === 'number';
}

/** Whether values of the two types can be equal. */
export function areAlike(a: ColumnType, b: ColumnType): boolean {
  return a === b || (isNumeric(a) && isNumeric(b));
}
