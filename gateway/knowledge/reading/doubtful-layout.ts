import { isPlaceholder } from './column-reader.ts';
import { couldBeHeader, isRemark, kindOrYear } from './find-header.ts';
import { filledCells, isFilled, textOf, type Grid, type RawRow } from './grid.ts';
import { headerWords } from './header-words.ts';
import { unreadable } from './refusal.ts';

const NEARBY_ROWS = 6;
const MOST_TITLE_ROWS = 3;
const EARLIER_ROWS = 200;
const LONGEST_HEADING = 40;
/** How many rows `checkNoSecondTable` needs on each side of a gap. */
export const CONTEXT_ROWS = NEARBY_ROWS + MOST_TITLE_ROWS + 1;
const NOT_KNOWN = /^(?:unknown|missing|pending|tb[acd])$/i;
const USUAL_HEADING =
  /^(?:name|id|code|sku|type|category|status|description|title|date|email|phone|address|city|country|region|department|role|product|item|customer|supplier|owner|colou?r|notes?)$/;
const SPLIT_ADVICE = 'Put each table in a file or sheet of its own.';

/** What most of a column's filled cells are, if that is something other than text. */
function usualKind(rows: RawRow[], column: number): string | undefined {
  const cells = rows.map((row) => row[column]).filter(isFilled);
  const byKind = Map.groupBy(cells, kindOrYear);
  byKind.delete('text');
  return [...byKind].find(([, same]) => same.length * 2 > cells.length)?.[0];
}

/** The kinds of the columns in which the row is unlike the records, as a word over numbers is. */
function contrasts(row: RawRow, records: RawRow[]): string[] {
  return row.flatMap((cell, column) => {
    const text = textOf(cell);
    if (text === '' || isPlaceholder(text) || NOT_KNOWN.test(text)) return [];
    const kind = usualKind(records, column);
    return kind && kind !== kindOrYear(cell) ? kind : [];
  });
}

function filledRows(rows: RawRow[]): RawRow[] {
  return rows.filter((row) => row.some(isFilled));
}

/** `Name` over `Smith, John` has the same shape as a title over a header of two columns. */
function mayBeRaggedRecord(rows: RawRow[], at: number): boolean {
  const header = rows[at] ?? [];
  const titleAt = rows.slice(0, at).findLastIndex((row) => row.some(isFilled));
  const title = rows[titleAt];
  if (!title || title.length >= header.length) return false;
  const cells = filledCells(title);
  const isLoneLabel = cells.length === 1 && textOf(cells[0]).endsWith(':');
  if (isRemark(cells) && !isLoneLabel) return false;
  const isProse = String(header[1]).startsWith(' ');
  const isSetApart = titleAt < at - 1 && filledCells(rows[at + 1] ?? []).length > 0;
  if (isSetApart && !isProse) return false;
  return contrasts(header, filledRows(rows.slice(at + 1)).slice(0, NEARBY_ROWS)).length === 0;
}

/** Details of an export also come in pairs, but end in its date, or have values of mixed kinds. */
function holdsATable(above: RawRow[]): boolean {
  const wide = above.filter((row) => filledCells(row).length > 1 && !isRemark(filledCells(row)));
  const [header, ...records] = wide;
  if (!header || records.length === 0 || !couldBeHeader(header)) return false;
  const isPairs = wide.every((row) => filledCells(row).length === 2);
  const kinds = records.map((row) => kindOrYear(filledCells(row)[1]));
  const isDated = kinds.length === 1 && (kinds[0] === 'date' || kinds[0] === 'year');
  const isMixed = new Set(kinds).size > 1 && contrasts(header, records).length === 0;
  return !(isPairs && (isDated || isMixed));
}

/** Refuses where taking row `at` for the header could move records into it or into the caption. */
export async function checkFoundHeader(grid: Grid, rows: RawRow[], at: number): Promise<void> {
  const choice = `choose ${at + 1} as the header row (headerRow ${at + 1})`;
  const above = rows.slice(0, at);
  // Only what is set apart can be a table. Group names stand right on top of their header.
  const lastGap = above.findLastIndex((row) => !row.some(isFilled));
  if (holdsATable(above.slice(0, lastGap + 1))) {
    throw unreadable(
      `On ${await grid.place(at)}, a second table seems to begin. ${SPLIT_ADVICE} ` +
        `If what stands above is only a caption, ${choice}.`,
    );
  }
  if (mayBeRaggedRecord(rows, at)) {
    throw unreadable(
      `On ${await grid.place(at)}, there are more cells than above, so it may be the header ` +
        'below a title, or a record whose values hold the separator. ' +
        `If it is the header, ${choice}. If it is a record, put such values in quotes or, ` +
        'for a single column, choose a separator that the file does not use.',
    );
  }
}

interface Surroundings {
  header: string[];
  above: RawRow[];
  below: RawRow[];
  /** More of the rows above, in which to look for a value. */
  earlier: RawRow[];
}

function isWordedAsHeader(cells: string[], header: string[]): boolean {
  const known = new Set(header.map((name) => name.toLowerCase()));
  const headings = cells.filter(
    (cell) => known.has(cell.toLowerCase()) || USUAL_HEADING.test(headerWords(cell).at(-1) ?? ''),
  );
  return headings.length * 2 > cells.length;
}

function caseOf(text: string): 'lower' | 'title' | 'other' {
  if (/^\p{Ll}/u.test(text)) return 'lower';
  return /^\p{Lu}\P{Lu}/u.test(text) ? 'title' : 'other';
}

/** Whether one column shows that the records above the gap go on in this row. */
function carriesOn(row: RawRow, column: number, { above, below, header, earlier }: Surroundings) {
  const text = textOf(row[column]);
  const kind = usualKind(above, column);
  if (kind && kind === usualKind(below, column)) return true;
  if (text === '') return header[column] !== '' && below.some((other) => isFilled(other[column]));
  if (text.length > LONGEST_HEADING) return true;
  if ([earlier, below].some((rows) => rows.some((other) => textOf(other[column]) === text))) {
    return true;
  }
  const likeRecords = (has: (cell: string) => boolean) =>
    has(text) && !header.some(has) && above.some((other) => has(textOf(other[column])));
  return (
    likeRecords((cell) => cell !== '' && caseOf(cell) === caseOf(text)) ||
    likeRecords((cell) => /\d/.test(cell)) ||
    likeRecords((cell) => /^\p{Lu}\S* \p{Lu}/u.test(cell))
  );
}

/** Among words alone, a header looks like any record. So the row has to show that it is a record. */
function mayBeSecondHeader(row: RawRow, around: Surroundings): boolean {
  const cells = filledCells(row);
  if (cells.length < 2 || new Set(cells).size < cells.length) return false;
  return !around.header.some((_name, column) => carriesOn(row, column, around));
}

function isSecondHeader(row: RawRow, { above, below, header }: Surroundings): boolean {
  if (isWordedAsHeader(filledCells(row), header)) return true;
  const opensAColumn = row.some(
    (cell, column) =>
      isFilled(cell) &&
      header[column] === '' &&
      !above.some((other) => isFilled(other[column])) &&
      below.every((other) => isFilled(other[column])),
  );
  if (opensAColumn) return true;
  // Phone numbers and addresses are not always recognised, so a lone one proves nothing.
  return [above, below].some((rows) => contrasts(row, rows).some((kind) => kind !== 'detail'));
}

/** Refuses if a new header follows an empty row. `gap` is the place in `rows` just after that row. */
export async function checkNoSecondTable(
  grid: Grid,
  header: string[],
  { rows, indexes }: { rows: RawRow[]; indexes: number[] },
  gap: number,
): Promise<void> {
  const fewestCells = Math.min(2, filledCells(header).length || header.length);
  const next = rows.slice(gap, gap + MOST_TITLE_ROWS + 1);
  const titles = next.findIndex((row) => filledCells(row).length >= fewestCells);
  if (gap === 0 || titles < 0) return;
  const at = gap + titles;
  const above = rows.slice(Math.max(0, gap - NEARBY_ROWS), gap);
  const below = rows.slice(at + 1, at + 1 + NEARBY_ROWS);
  const row = rows[at] ?? [];
  if (below.length === 0 || !couldBeHeader(row)) return;
  const around = {
    header,
    above,
    below,
    earlier: rows.slice(Math.max(0, gap - EARLIER_ROWS), gap),
  };
  const isLikely = isSecondHeader(row, around);
  if (!isLikely && !mayBeSecondHeader(row, around)) return;
  throw unreadable(
    `On ${await grid.place(indexes[at] ?? 0)}, a second table ${isLikely ? 'seems to' : 'may'} ` +
      `begin, with another header. ${SPLIT_ADVICE} If that row is a record, ` +
      'delete the empty row above it, or choose to read it all as one table (oneTable).',
  );
}
