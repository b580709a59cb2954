import readWorkbook from 'read-excel-file/node';
import { DAY_MS } from '../../contract/limits.ts';
import type { Value } from './content.ts';
import { datetimeText, SPREADSHEET_EPOCH_MS } from './date-formats.ts';
import { batchesOf, type Grid } from './grid.ts';
import { numberOrId } from './number-formats.ts';
import { inspectOfficeArchive } from './office-archive.ts';
import { checkCellCount, damaged, unreadable } from './refusal.ts';
import { normalizeText } from './text-file.ts';

const SHEETS_AND_STYLES = /^xl\/(?:worksheets\/[^/]+|styles)\.xml$/;
const FILLED_CELL = /<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d+)"[^<>]*(?<!\/)>/g;

/** What the parser passes over in silence. */
const WARNINGS: [RegExp, string][] = [
  [/ t="e"/, 'Cells that show an error such as #DIV/0! were read as empty.'],
  [
    /<c (?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/,
    'Some formulas have no saved result, and were read as empty. Open the workbook and save it again.',
  ],
  [
    /formatCode="0{3,}(?:\\?[- ]0+)*"/,
    'Some numbers are only displayed with leading zeros, which the cells do not hold. To keep the zeros, save the sheet as CSV.',
  ],
];

/** The parser fills a sheet's whole rectangle, so one stray cell far out could fill the memory. */
function countCells(sheetXml: string): number {
  let lastColumn = '';
  let lastRow = 0;
  for (const [, column = '', row] of sheetXml.matchAll(FILLED_CELL)) {
    if (column.padStart(3) > lastColumn.padStart(3)) lastColumn = column;
    lastRow = Math.max(lastRow, Number(row));
  }
  return lastRow * [...lastColumn].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
}

function inspect(bytes: Buffer): string[] {
  const notes = new Set<string>();
  let cells = 0;
  for (const part of inspectOfficeArchive(bytes, 'XLSX', SHEETS_AND_STYLES)) {
    const xml = part.toString('latin1');
    cells += countCells(xml);
    for (const [pattern, note] of WARNINGS) if (pattern.test(xml)) notes.add(note);
  }
  checkCellCount(cells);
  return [...notes];
}

/** A spreadsheet shows 15 digits; the rest is the noise of binary fractions. */
function parseNumber(source: string): Value {
  const value = numberOrId(source);
  return typeof value === 'number' && source.length > 15 ? Number(value.toPrecision(15)) : value;
}

function dateText(date: Date): string {
  // The parser rounds down, which can lose a millisecond.
  const timeMs = Math.round(date.getTime() / 10) * 10;
  if (Number.isNaN(timeMs)) return '#NUM!';
  const [day = '', time = ''] = datetimeText(timeMs).split(' ');
  // A time with no date is stored as a fraction of day zero.
  if (timeMs >= SPREADSHEET_EPOCH_MS && timeMs < SPREADSHEET_EPOCH_MS + DAY_MS) return time;
  return time === '00:00:00' ? day : `${day} ${time}`;
}

function toValue(cell: unknown): Value {
  if (typeof cell === 'string') return normalizeText(cell);
  if (typeof cell === 'number') return cell;
  if (typeof cell === 'boolean') return String(cell);
  return cell instanceof Date ? dateText(cell) : null;
}

/** One grid for each sheet that holds anything. */
export async function openXlsxGrids(bytes: Buffer): Promise<Grid[]> {
  const notes = inspect(bytes);
  const sheets = await readWorkbook(bytes, { parseNumber }).catch((error: unknown) => {
    throw damaged('XLSX', error);
  });
  const filled = sheets.filter(({ data }) => data.length > 0);
  if (filled.length === 0) throw unreadable('The workbook is empty. Export it again.');
  return filled.map(({ sheet, data }, index) => ({
    part: sheet,
    batches: () => batchesOf(data, (row) => row.map(toValue)),
    place: (rowIndex) => `row ${rowIndex + 1}`,
    notes: index === 0 ? notes : [],
  }));
}
