import Papa from 'papaparse';
import type { ReadingChoices } from '../../contract/knowledge/reading.ts';
import { READING_LIMITS } from '../../contract/limits.ts';
import { filledCells, type Grid, type RawBatch, type RawRow } from './grid.ts';
import { unreadable } from './refusal.ts';
import { normalizeText, type TextFile } from './text-file.ts';

type Separator = NonNullable<ReadingChoices['separator']>;
type Parsed = Papa.ParseResult<string[]>;

const SEPARATORS: Separator[] = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 100;
export const QUOTED = '"[^"]*(?:""[^"]*)*"?';

/** Many programs never quote in TSV, so a value such as `"Big Al" Smith` means just that. */
const BARE_QUOTE = '"[^"\\t\\n]+" *[^"\\s][^\\t\\r\\n]*(?=[\\t\\r\\n])';

/** Papa Parse wants one kind of line end, and a quote straight after the separator. */
function createTidier(separator: Separator): (text: string) => string {
  const bare = separator === '\t' ? BARE_QUOTE : '(?!)';
  const start = `(?<=^|[${separator}\r\n])`;
  const pieces = new RegExp(`${start} *(?:(${bare})|(${QUOTED}))|\r(?=[^\n])`, 'g');
  const untidy = new RegExp(`[${separator}\r\n] +"|\r[^\n]${separator === '\t' ? '|"' : ''}`);
  return (raw) => {
    const text = normalizeText(raw);
    if (!untidy.test(text)) return text;
    return text.replace(pieces, (_match, unquoted?: string, quoted?: string) =>
      unquoted ? `"${unquoted.replaceAll('"', '""')}"` : (quoted ?? '\n'),
    );
  };
}

/** Leaves the `\r` of a Windows line end on the last cell, where trimming removes it. */
function parse(text: string, delimiter: Separator, moreToCome: boolean): Parsed {
  return new Papa.Parser({ delimiter, newline: '\n' }).parse(text, 0, moreToCome) as Parsed;
}

/** How well a separator splits the sample: the rows of the commonest width, then that width. */
function scoreSeparator(sample: string, separator: Separator): number {
  const { data } = parse(createTidier(separator)(sample), separator, false);
  const rows = data.filter((row) => filledCells(row).length > 0).slice(0, SAMPLE_ROWS);
  const split = rows.filter((row) => row.length > 1);
  const byWidth = Map.groupBy(split, (row) => row.length);
  const scores = [...byWidth].map(([width, same]) => same.length + 1 - 1 / width);
  // A separator that shows only now and then is part of the text of a single column.
  const splitsTheEnd = rows.slice(-2).every((row) => row.length > 1);
  return split.length * 2 > rows.length || splitsTheEnd ? Math.max(0, ...scores) : 0;
}

function findSeparator(sample: string, usual: Separator): Separator {
  const declared = SEPARATORS.find((separator) => sample.startsWith(`sep=${separator}`));
  if (declared) return declared;
  let best = { separator: usual, score: scoreSeparator(sample, usual) };
  for (const separator of SEPARATORS.filter((other) => other !== usual)) {
    const score = scoreSeparator(sample, separator);
    if (score > best.score) best = { separator, score };
  }
  return best.separator;
}

async function readTop(file: TextFile): Promise<string> {
  for await (const { text } of file.chunks()) return text;
  return '';
}

function countLines(rows: RawRow[]): number {
  return rows.reduce((lines, row) => lines + row.join().split('\n').length, 0);
}

export async function openCsvGrid(
  file: TextFile,
  usual: Separator,
  choices: ReadingChoices,
): Promise<Grid> {
  const separator = choices.separator ?? findSeparator(await readTop(file), usual);
  const tidy = createTidier(separator);

  /** A batch with a fault holds the rows that come before it. */
  async function* soundBatches(): AsyncGenerator<RawBatch & { fault?: string }> {
    let carried = '';
    for await (const chunk of file.chunks()) {
      const { fractionDone } = chunk;
      const moreToCome = fractionDone < 1;
      const text = tidy(carried + chunk.text + (moreToCome ? '' : '\n'));
      const { data, errors, meta } = parse(text, separator, moreToCome);
      carried = text.slice(meta.cursor);
      // A row that is still unfinished is parsed again with the next chunk.
      const error = errors.find(({ row = 0 }) => row < data.length);
      if (error) {
        const fault =
          error.code === 'MissingQuotes'
            ? 'a quote is opened and never closed. Close it, or remove it'
            : 'a quoted value is not closed before more text. Close it, or double the quotes inside it';
        yield { rows: data.slice(0, error.row), fractionDone, fault };
      } else if (carried.length > READING_LIMITS.rowChars) {
        const fault = `a row runs on for over ${READING_LIMITS.rowChars} characters. Look for a quote that is never closed`;
        yield { rows: data, fractionDone, fault };
      } else {
        yield { rows: data, fractionDone };
      }
    }
  }

  /** Counting lines would slow every import, so the file is read again when one is wanted. */
  async function place(rowIndex: number): Promise<string> {
    let line = 1;
    let rowsLeft = rowIndex;
    for await (const { rows } of soundBatches()) {
      line += countLines(rows.slice(0, rowsLeft));
      rowsLeft -= rows.length;
      if (rowsLeft <= 0) break;
    }
    return `line ${line}`;
  }

  async function* batches(): AsyncGenerator<RawBatch> {
    let rowCount = 0;
    for await (const batch of soundBatches()) {
      rowCount += batch.rows.length;
      if (batch.fault) throw unreadable(`On ${await place(rowCount)}, ${batch.fault}.`);
      yield batch;
    }
  }

  // Semicolons are the sign of a country that writes 1.234 for a thousand and more.
  const usualDecimalMark = separator === ';' ? undefined : '.';
  return { batches, place, usualDecimalMark, notes: file.notes };
}
