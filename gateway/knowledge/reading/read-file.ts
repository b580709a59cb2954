import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { ReadingChoices } from '../../contract/knowledge/reading.ts';
import { READING_LIMITS } from '../../contract/limits.ts';
import type { Content, StagedFile } from './content.ts';
import { openCsvGrid } from './csv-grid.ts';
import { megabytes, tooLarge, unreadable } from './refusal.ts';
import { scanTable } from './scan-table.ts';
import { openTextFile } from './text-file.ts';

/** Throws `unreadable_file` or `too_large` with the cause, and so may a table's `scan`. */
export async function readFile(file: StagedFile, choices: ReadingChoices = {}): Promise<Content> {
  const { name, ext } = path.parse(file.name);
  const extension = ext.toLowerCase();
  if (extension !== '.csv' && extension !== '.tsv') {
    throw unreadable('This kind of file cannot be imported. Save it as CSV or TSV.');
  }
  const { size } = await stat(file.path);
  if (size > READING_LIMITS.streamedBytes) {
    throw tooLarge(`it is ${megabytes(size)}`, megabytes(READING_LIMITS.streamedBytes));
  }
  const text = await openTextFile(file.path, choices.encoding);
  const grid = await openCsvGrid(text, extension === '.tsv' ? '\t' : ',', choices);
  return { kind: 'tables', tables: [{ name, scan: (sink) => scanTable(grid, choices, sink) }] };
}
