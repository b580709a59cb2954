import { z } from 'zod';

export const columnType = z.enum(['text', 'integer', 'number', 'boolean', 'date', 'datetime']);
export type ColumnType = z.infer<typeof columnType>;

/** How to read a file, where the file itself cannot say or the user knows better. */
export const readingChoices = z.strictObject({
  dateOrder: z.enum(['dmy', 'mdy', 'ymd']).optional(),
  decimalMark: z.enum(['.', ',']).optional(),
  encoding: z.string().min(1).max(40).optional().describe('Such as utf-8 or windows-1251'),
  separator: z.enum([',', ';', '\t', '|']).optional(),
  headerRow: z
    .int()
    .nonnegative()
    .optional()
    .describe('The row that holds the column names, from 1; 0 if there is none'),
  padShortRows: z
    .boolean()
    .optional()
    .describe('Take cells missing from the end of a row as empty'),
  oneTable: z.boolean().optional().describe('No second table begins below an empty row'),
  types: z.record(z.string(), columnType).optional().describe('By column name'),
});
export type ReadingChoices = z.infer<typeof readingChoices>;

/** Something that a file leaves open. Its columns stay text, as typed, until the user chooses. */
export const readingQuestion = z.strictObject({
  choice: z.enum(['dateOrder', 'decimalMark']),
  options: z.array(z.string()),
  columns: z.array(z.string()),
  message: z.string(),
});
export type ReadingQuestion = z.infer<typeof readingQuestion>;
