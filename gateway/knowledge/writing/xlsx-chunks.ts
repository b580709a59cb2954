import { strToU8, Zip, ZipDeflate } from 'fflate';
import { SallyportError } from '../../contract/errors.ts';
import type { ColumnType } from '../../contract/knowledge/reading.ts';
import { DAY_MS } from '../../contract/limits.ts';
import type { Value } from '../reading/content.ts';
import { SPREADSHEET_EPOCH_MS } from '../reading/date-formats.ts';
import { inBatches, type OutgoingTable } from './outgoing-table.ts';
import { escapeXml, packageParts, SHEET_PATH, SPREADSHEET_XMLNS, STYLE } from './xlsx-parts.ts';

/** Excel's own limits. */
const MOST_ROWS = 1_048_576;
const MOST_CELL_CHARS = 32_767;
/** Excel's calendar is wrong before 1 March 1900, so earlier dates are written as text. */
const FIRST_SOUND_SERIAL = 61;

function tooLargeForExcel(what: string): SallyportError {
  return new SallyportError(
    'too_large',
    `${what}, more than XLSX can hold. Export as CSV instead.`,
  );
}

function columnLetters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : columnLetters(Math.floor(index / 26) - 1) + last;
}

/** An inline string in the text format is never a formula, even after someone edits the cell. */
function textCell(address: string, text: string, style: number): string {
  if (text.length > MOST_CELL_CHARS) {
    throw tooLargeForExcel(`Cell ${address} would have ${text.length} characters`);
  }
  return `<c r="${address}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escapeXml(text)}</t></is></c>`;
}

function cell(address: string, value: Value, type: ColumnType | undefined): string {
  if (value === null) return '';
  if (typeof value === 'number' && Number.isFinite(value)) {
    return `<c r="${address}"${type === 'boolean' ? ' t="b"' : ''}><v>${value}</v></c>`;
  }
  const text = String(value);
  if ((type === 'date' || type === 'datetime') && /^\d{4}-\d\d-\d\d/.test(text)) {
    const iso = text.length > 10 ? `${text.replace(' ', 'T')}Z` : text;
    const serial = (Date.parse(iso) - SPREADSHEET_EPOCH_MS) / DAY_MS;
    if (serial >= FIRST_SOUND_SERIAL)
      return `<c r="${address}" s="${STYLE[type]}"><v>${serial}</v></c>`;
  }
  return textCell(address, text, STYLE.text);
}

function* sheetXml({ columns, rows }: OutgoingTable): Generator<string> {
  const letters = columns.map((_column, index) => columnLetters(index));
  const header = columns.map(({ name }, index) =>
    textCell(`${letters[index]}1`, name, STYLE.header),
  );
  yield `<worksheet xmlns="${SPREADSHEET_XMLNS}">`;
  yield '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews>';
  yield `<sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/><sheetData><row r="1">${header.join('')}</row>`;
  let number = 1;
  for (const batch of inBatches(rows)) {
    let xml = '';
    for (const row of batch) {
      if (++number > MOST_ROWS) throw tooLargeForExcel(`There are over ${MOST_ROWS - 1} rows`);
      const cells = row.map((value, index) =>
        cell(`${letters[index]}${number}`, value, columns[index]?.type),
      );
      xml += `<row r="${number}">${cells.join('')}</row>`;
    }
    yield xml;
  }
  yield '</sheetData></worksheet>';
}

/** A workbook of one sheet, zipped as its rows arrive, so that memory does not grow with them. */
export function* xlsxChunks(table: OutgoingTable): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    ready.push(bytes);
  });
  function* addPart(path: string, pieces: Iterable<string>): Generator<Uint8Array> {
    const part = new ZipDeflate(path, { level: 1 });
    zip.add(part);
    for (const piece of pieces) {
      part.push(strToU8(piece));
      yield* ready.splice(0);
    }
    part.push(new Uint8Array(), true);
  }
  for (const [path, xml] of Object.entries(packageParts(table.name))) yield* addPart(path, [xml]);
  yield* addPart(SHEET_PATH, sheetXml(table));
  zip.end();
  yield* ready;
}
