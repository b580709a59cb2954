import type { ReadingChoices } from '../../contract/knowledge/reading.ts';
import { GATE_LIMITS, READING_LIMITS } from '../../contract/limits.ts';
import { findSensitive } from '../../formats/sensitive-text.ts';
import { USUAL_FORMATS } from './column-reader.ts';
import type { Value } from './content.ts';
import { filledCells, isFilled, textOf, type Grid, type RawRow } from './grid.ts';
import { tooLarge, unreadable } from './refusal.ts';
import { normalizeText } from './text-file.ts';

const TOP_ROWS = 100;
const MOST_TITLE_ROWS = 30;
const YEAR = /^(?:19|20)\d\d$/;
const UNIT =
  /^(?:[([].{1,12}[)\]]|[-%$€£]|°[CF]|[kmcµ]?(?:g|m|l|s|W|Wh|Pa|Hz)|[hKVAt]|min|pcs|km\/h|m\/s|m[²³23]|EUR|USD|GBP|CHF)$/;

export interface Layout {
  /** The header's cells as typed; empty where a column has no name. */
  header: string[];
  /** The same, made fit to be names. */
  names: string[];
  firstDataRow: number;
  caption: string[];
  notes: string[];
}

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

function couldBeHeader(row: RawRow): boolean {
  const cells = filledCells(row);
  const kinds = cells.map((cell) => (YEAR.test(cell) ? 'year' : kindOfCell(cell)));
  const count = (kind: string) => kinds.filter((other) => other === kind).length;
  // A cross table has several years or dates for headings, where a record has one.
  const periods = count('year') + count('date');
  return count('number') + count('detail') === 0 && periods !== 1 && cells.length > 0;
}

/** Titles, details of the export and group names all fill fewer cells than the header below. */
function standsAbove(rows: RawRow[], index: number, headerIndex: number): boolean {
  const [row = [], header = []] = [rows[index], rows[headerIndex]];
  const cells = filledCells(row);
  const headerWidth = filledCells(header).length;
  if (cells.length === 0 || /^(?:#\s|sep=|```)|:$/.test(cells[0] ?? '')) return true;
  if (cells.length >= headerWidth) return false;
  const isSetApart = rows.slice(index, headerIndex).some((between) => !between.some(isFilled));
  const overNumbers = rows[headerIndex + 1]?.some((cell) => kindOfCell(cell) === 'number');
  const lacksOnlyTheCorner = row.length === header.length && row.slice(1).every(isFilled);
  return isSetApart || overNumbers || (cells.length * 2 <= headerWidth && !lacksOnlyTheCorner);
}

function findHeader(rows: RawRow[]): number {
  let found = rows.findIndex((row) => row.some(isFilled));
  const widest = Math.max(...rows.map((row) => filledCells(row).length));
  for (let index = found + 1; index < Math.min(rows.length, found + MOST_TITLE_ROWS); index++) {
    const current = filledCells(rows[found] ?? []);
    const isComplete = current.length === widest && !/^(?:#\s|sep=|```)|:$/.test(current[0] ?? '');
    if (isComplete) break;
    if (!couldBeHeader(rows[index] ?? [])) continue;
    const above = rows.slice(0, index);
    if (above.every((_row, other) => standsAbove(rows, other, index))) found = index;
  }
  return found;
}

/** A first row whose cells are of the same kinds as the next row's is a record, not a header. */
function isRecord(first: RawRow, next: RawRow | undefined): boolean {
  if (!next) return false;
  const pairs = first.map((cell, index) => [kindOfCell(cell), kindOfCell(next[index])]);
  const compared = pairs.filter((pair) => !pair.includes('empty'));
  const headsYears = filledCells(first).filter((cell) => YEAR.test(cell)).length > 1;
  const isAlike = compared.every(([above, below]) => above === below || above === 'detail');
  return isAlike && !headsYears && compared.some(([above]) => above !== 'text');
}

function isUnitsRow(row: RawRow, next: RawRow = []): boolean {
  const units = row.flatMap((cell, index) => (isFilled(cell) ? [{ cell, index }] : []));
  const overNumbers = units.some(({ index }) => kindOfCell(next[index]) === 'number');
  return overNumbers && units.every(({ cell }) => UNIT.test(textOf(cell)));
}

/** Makes a header or a sheet's name into one that people can read and type. */
export function cleanName(typed: string): string {
  const visible = normalizeText(typed).replace(/\s+/g, ' ').replace(/\p{C}/gu, '');
  return visible
    .slice(0, GATE_LIMITS.nameChars - 10)
    .toWellFormed()
    .trim();
}

function nameColumns(header: string[]): string[] {
  const cleaned = header.map(cleanName);
  const typed = new Set(cleaned.map((name) => name.toLowerCase()));
  const given = new Set<string>();
  return cleaned.map((typedName, index) => {
    const base = typedName || `Column ${index + 1}`;
    let name = base;
    const isTaken = (key: string) => given.has(key) || (name !== typedName && typed.has(key));
    for (let copy = 2; isTaken(name.toLowerCase()); copy++) name = `${base} ${copy}`;
    given.add(name.toLowerCase());
    return name;
  });
}

function layoutOf(header: string[], firstDataRow: number): Layout {
  if (header.length > READING_LIMITS.columns) {
    throw tooLarge(`it has ${header.length} columns`, String(READING_LIMITS.columns));
  }
  const names = nameColumns(header);
  const repeats = names.filter(
    (name, index) => header[index] && header.indexOf(header[index]) < index,
  );
  const notes = repeats.length
    ? [`Repeated column names were numbered: ${repeats.join(', ')}.`]
    : [];
  return { header, names, firstDataRow, caption: [], notes };
}

async function readTopRows(grid: Grid, count: number): Promise<RawRow[]> {
  let top: RawRow[] = [];
  for await (const { rows } of grid.batches()) {
    top = top.concat(rows);
    const first = top.findIndex((row) => row.some(isFilled));
    if (first >= 0 && top.length >= first + count) return top.slice(0, first + count);
  }
  return top;
}

export function captionOf(rows: RawRow[]): string[] {
  const lines = rows.map((row) => filledCells(row).join(' '));
  return lines.filter((line) => line && !/^(?:sep=|```)/.test(line));
}

/** Finds the header, what stands above it, and where the data begins. */
export async function findLayout(grid: Grid, { headerRow }: ReadingChoices): Promise<Layout> {
  if (grid.header) return layoutOf(grid.header, 0);
  const rows = await readTopRows(grid, TOP_ROWS + (headerRow ?? 0));
  if (!rows.some((row) => row.some(isFilled))) {
    throw unreadable('The file is empty: it has no header and no rows. Export it again.');
  }
  const at = headerRow ? headerRow - 1 : findHeader(rows);
  const first = rows[at] ?? [];
  if (!first.some(isFilled)) throw unreadable(`Row ${at + 1} is empty. Choose another headerRow.`);
  const [second, third] = rows.slice(at + 1).filter((row) => row.some(isFilled));

  if (headerRow === 0 || (headerRow === undefined && isRecord(first, second))) {
    const layout = layoutOf(Array<string>(first.length).fill(''), 0);
    layout.notes.push(
      'The first row is read as data, so the columns are numbered. If it is the header, choose headerRow.',
    );
    return layout;
  }
  const layout = layoutOf(first.map(textOf), at + 1);
  layout.caption = captionOf(rows.slice(0, at));
  if (layout.caption.length > 0) {
    layout.notes.push(
      `The header is on ${await grid.place(at)}. What stands above it is kept as the caption.`,
    );
  }
  if (second && isUnitsRow(second, third)) {
    layout.firstDataRow = rows.indexOf(second) + 1;
    const units = layout.names.flatMap((name, index) =>
      isFilled(second[index]) ? `${name} (${textOf(second[index])})` : [],
    );
    layout.caption.push(`Units: ${units.join(', ')}`);
    layout.notes.push('The row below the header holds units, and is kept as the caption.');
  }
  return layout;
}
