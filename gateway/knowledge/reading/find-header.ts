import { findSensitive } from '../../formats/sensitive-text.ts';
import { USUAL_FORMATS } from './column-reader.ts';
import type { Value } from './content.ts';
import { filledCells, isFilled, textOf, type RawRow } from './grid.ts';

const MOST_TITLE_ROWS = 30;
const YEAR = /^(?:19|20)\d\d$/;
const UNIT =
  /^(?:[([].{1,12}[)\]]|[-%$€£]|°[CF]|[kmcµ]?(?:g|m|l|s|W|Wh|Pa|Hz)|[hKVAt]|min|pcs|km\/h|m\/s|m[²³23]|EUR|USD|GBP|CHF)$/;

export function kindOfCell(
  cell: Value | undefined,
): 'empty' | 'text' | 'number' | 'date' | 'detail' {
  const text = textOf(cell);
  if (text === '') return 'empty';
  const type = USUAL_FORMATS.find((format) => format.parse(text) !== undefined)?.type;
  if (type === 'date' || type === 'datetime') return 'date';
  if (type === 'integer' || type === 'number' || /^\d+$/.test(text)) return 'number';
  return findSensitive(text).length > 0 ? 'detail' : 'text';
}

export function kindOrYear(cell: Value | undefined) {
  return YEAR.test(textOf(cell)) ? 'year' : kindOfCell(cell);
}

export function couldBeHeader(row: RawRow): boolean {
  const cells = filledCells(row);
  // Most records hold a plain number, which is quicker to see than the kind of every cell.
  if (cells.some((cell) => /^\d{1,6}(?:\.\d+)?$/.test(cell) && kindOrYear(cell) === 'number'))
    return false;
  const kinds = cells.map(kindOrYear);
  const count = (kind: string) => kinds.filter((other) => other === kind).length;
  // A cross table has several years or dates for headings, where a record has one.
  const periods = count('year') + count('date');
  return count('number') + count('detail') === 0 && periods !== 1 && cells.length > 0;
}

/** A comment, a line for a program, or a detail such as `Exported:` and its date. */
export function isRemark([first = '', second = '']: string[]): boolean {
  return /^(?:#\s|sep=|```)/.test(first) || (first.endsWith(':') && !second.endsWith(':'));
}

function hasNumber(row: RawRow = []): boolean {
  return row.some((cell) => kindOfCell(cell) === 'number');
}

/** Titles, details of the export and group names all fill fewer cells than the header below. */
function standsAbove(rows: RawRow[], index: number, headerIndex: number): boolean {
  const [row = [], header = []] = [rows[index], rows[headerIndex]];
  const cells = filledCells(row);
  const headerWidth = filledCells(header).length;
  if (cells.length === 0 || isRemark(cells)) return true;
  const isSetApart = rows.slice(index, headerIndex).some((between) => !between.some(isFilled));
  const overNumbers = hasNumber(rows[headerIndex + 1]);
  // Over one or two columns, what stands above is as wide as the header, but is unlike a record.
  if (cells.length >= headerWidth) {
    if (cells.length > 2 || !overNumbers || hasNumber(row)) return false;
    const leavesAGap = header.some((cell, column) => isFilled(cell) && !isFilled(row[column]));
    const isBlock = rows.slice(0, headerIndex).filter((above) => above.some(isFilled)).length > 1;
    return leavesAGap || (isSetApart && (isBlock || cells.length === 1));
  }
  const lacksOnlyTheCorner = row.length === header.length && row.slice(1).every(isFilled);
  return isSetApart || overNumbers || (cells.length * 2 <= headerWidth && !lacksOnlyTheCorner);
}

export function findHeader(rows: RawRow[]): number {
  const first = rows.findIndex((row) => row.some(isFilled));
  const top = rows.slice(first);
  const widest = Math.max(...top.map((row) => filledCells(row).length));
  let found = 0;
  for (let index = 1; index < Math.min(top.length, MOST_TITLE_ROWS); index++) {
    const current = filledCells(top[found] ?? []);
    if (current.length === widest && widest > 2 && !isRemark(current)) break;
    if (!couldBeHeader(top[index] ?? [])) continue;
    if (top.slice(0, index).every((_row, above) => standsAbove(top, above, index))) found = index;
  }
  return first + found;
}

/** A first row whose cells are of the same kinds as the next row's is a record, not a header. */
export function isRecord(first: RawRow, next: RawRow | undefined): boolean {
  if (!next) return false;
  const pairs = first.map((cell, index) => [kindOrYear(cell), kindOrYear(next[index])]);
  const compared = pairs.filter((pair) => !pair.includes('empty'));
  const isAlike = compared.every(([above, below]) => above === below || above === 'detail');
  return isAlike && compared.some(([above]) => above !== 'text');
}

export function isUnitsRow(row: RawRow, next: RawRow = []): boolean {
  const units = row.flatMap((cell, index) => (isFilled(cell) ? [{ cell, index }] : []));
  const overNumbers = units.some(({ index }) => kindOfCell(next[index]) === 'number');
  return overNumbers && units.every(({ cell }) => UNIT.test(textOf(cell)));
}
