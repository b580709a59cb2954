import Papa from 'papaparse';
import { inBatches, type OutgoingTable } from './outgoing-table.ts';

/** https://owasp.org/www-community/attacks/CSV_Injection, and the same after spaces. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

function toLines(rows: unknown[][]): string {
  // Quotes keep a semicolon from starting a new cell where that is the spreadsheet's separator.
  const quotes = (value: unknown) => typeof value === 'string' && /[;\t]/.test(value);
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA, quotes })}\r\n`;
}

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. */
export function* csvChunks({ columns, rows }: OutgoingTable): Generator<string> {
  // Without the byte-order mark, Excel does not take the file for UTF-8.
  yield `\ufeff${toLines([columns.map(({ name }) => name)])}`;
  const isBoolean = columns.map(({ type }) => type === 'boolean');
  for (const batch of inBatches(rows)) {
    const cells = batch.map((row) =>
      row.map((value, index) =>
        isBoolean[index] && typeof value === 'number' ? value !== 0 : value,
      ),
    );
    yield toLines(cells);
  }
}
