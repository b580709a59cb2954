import type { Json } from '../../contract/json.ts';
import { READING_LIMITS } from '../../contract/limits.ts';
import type { Grid } from './grid.ts';
import { parseJson, RecordColumns } from './json-records.ts';
import { NO_RECORDS, tooLarge, unreadable } from './refusal.ts';
import type { TextFile } from './text-file.ts';

function parseLine(line: string, lineNumber: number): Json {
  if (/^\s*(?:```\w*\s*)?$/.test(line)) return null;
  if (lineNumber === 1 && /^\s*\[\s*(?:\{|$)/.test(line)) {
    throw unreadable(
      'The file holds one JSON list, not a record on each line. Rename it to end in .json.',
    );
  }
  try {
    return parseJson(line);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const cause = `On line ${lineNumber}, the JSON is not valid or is cut short. Each line must hold one whole record.`;
    throw unreadable(cause);
  }
}

/** One record for each line; null for a blank one. */
async function* readRecords(file: TextFile) {
  let carried = '';
  let lineNumber = 0;
  for await (const { text, fractionDone } of file.chunks()) {
    // A `\r` at the very end may be half of a Windows line end.
    const lines = (carried + text).split(/\r?\n|\r(?!$)/);
    carried = fractionDone < 1 ? (lines.pop() ?? '') : '';
    yield { records: lines.map((line) => parseLine(line, ++lineNumber)), fractionDone };
    if (carried.length > READING_LIMITS.rowChars) {
      throw tooLarge(`line ${lineNumber + 1} is too long`, `${READING_LIMITS.rowChars} characters`);
    }
  }
}

/** Any line may bring a new field, so the file is read once for its columns. */
export async function openJsonLinesGrid(file: TextFile): Promise<Grid> {
  const columns = new RecordColumns();
  for await (const { records } of readRecords(file)) {
    for (const record of records) columns.toRow(record);
  }
  if (columns.names.length === 0) throw unreadable(NO_RECORDS);
  return {
    header: columns.header(),
    async *batches() {
      for await (const { records, fractionDone } of readRecords(file)) {
        yield { rows: records.map((record) => columns.toRow(record)), fractionDone };
      }
    },
    place: (rowIndex) => `line ${rowIndex + 1}`,
    usualDecimalMark: '.',
    notes: file.notes,
  };
}
