import type { ReadingChoices } from '../../contract/knowledge/reading.ts';
import { GATE_LIMITS, READING_LIMITS } from '../../contract/limits.ts';
import { checkFoundHeader } from './doubtful-layout.ts';
import { findHeader, isRecord, isUnitsRow } from './find-header.ts';
import { filledCells, isFilled, textOf, type Grid, type RawRow } from './grid.ts';
import { tooLarge, unreadable } from './refusal.ts';
import { normalizeText } from './text-file.ts';

const TOP_ROWS = 100;
const MOST_EMPTY_ROWS = 100_000;

export interface Layout {
  /** The header's cells as typed; empty where a column has no name. */
  header: string[];
  /** The same, made fit to be names. */
  names: string[];
  firstDataRow: number;
  caption: string[];
  notes: string[];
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
  checkWidth(header);
  const names = nameColumns(header);
  const repeats = names.filter(
    (name, index) => header[index] && header.indexOf(header[index]) < index,
  );
  const notes = repeats.length
    ? [`Repeated column names were numbered: ${repeats.join(', ')}.`]
    : [];
  return { header, names, firstDataRow, caption: [], notes };
}

function checkWidth(row: RawRow): void {
  if (row.length <= READING_LIMITS.columns) return;
  throw tooLarge(`it has ${row.length} columns`, String(READING_LIMITS.columns));
}

async function readTopRows(grid: Grid, count: number): Promise<RawRow[]> {
  let top: RawRow[] = [];
  for await (const { rows } of grid.batches()) {
    top = top.concat(rows);
    const first = top.findIndex((row) => row.some(isFilled));
    if (first >= 0 && top.length >= first + count) return top.slice(0, first + count);
    if (first < 0 && top.length > MOST_EMPTY_ROWS) {
      throw unreadable(
        `The first ${MOST_EMPTY_ROWS} rows are empty. Delete them, or export it again.`,
      );
    }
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
  rows.forEach(checkWidth);
  const at = headerRow ? headerRow - 1 : findHeader(rows);
  const first = rows[at] ?? [];
  if (!first.some(isFilled))
    throw unreadable(`Row ${at + 1} is empty. Choose another header row (headerRow).`);
  const [second, third] = rows.slice(at + 1).filter((row) => row.some(isFilled));

  if (headerRow === 0 || (headerRow === undefined && isRecord(first, second))) {
    const layout = layoutOf(Array<string>(first.length).fill(''), 0);
    layout.notes.push(
      'The first row is read as data, so the columns are numbered. If it is the header, choose it as the header row (headerRow).',
    );
    return layout;
  }
  if (headerRow === undefined) await checkFoundHeader(grid, rows, at);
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
