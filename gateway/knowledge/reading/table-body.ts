import type { ReadingChoices } from '../../contract/knowledge/reading.ts';
import { checkNoSecondTable, CONTEXT_ROWS } from './doubtful-layout.ts';
import { kindOfCell } from './find-header.ts';
import { filledCells, isFilled, textOf, type Grid, type RawBatch, type RawRow } from './grid.ts';
import { NUMBER_FORMATS } from './number-formats.ts';
import { unreadable } from './refusal.ts';
import { captionOf, type Layout } from './table-layout.ts';

const MOST_FOOTER_ROWS = 10;
const TOTAL =
  /^(?:grand |overall )?(?:totals?|sum|summe|gesamt(?:summe)?|totale|totaal|somme|合计|合計):?$/i;
const SUBTOTAL = /^(?:sub-?total|zwischensumme|(?:total|summe) (.+?)|(.+) (?:total|ergebnis)):?$/i;
const ROUNDING = 0.005;

export interface BodyBatch extends RawBatch {
  /** Each row's index in the grid. */
  indexes: number[];
}

/** What one reading of the body left out. */
export interface LeftOut {
  repeatedHeaders: number;
  subtotals: number;
  footer: string[];
  notes: string[];
}

function readNumbers(cell: RawRow[number] | undefined): number[] {
  const values = NUMBER_FORMATS.map((format) => format.parse(textOf(cell)));
  return values.filter((value) => typeof value === 'number');
}

function addsUp(row: RawRow, above: RawRow[]): boolean {
  return row.some((cell, column) =>
    [0, -1].some((reading) => {
      const total = readNumbers(cell).at(reading);
      if (total === undefined) return false;
      const sum = above.reduce(
        (part, other) => part + (readNumbers(other[column]).at(reading) ?? 0),
        0,
      );
      return Math.abs(sum - total) <= Math.abs(total) * ROUNDING;
    }),
  );
}

/** A company may be called Total, so a row that could be a record must also add up. */
function isTotalsRow(row: RawRow, above: RawRow[], isWholeTable: boolean): boolean {
  const [label = '', ...figures] = filledCells(row);
  if (!TOTAL.test(label) || above.length === 0) return false;
  if (!figures.every((cell) => kindOfCell(cell) === 'number')) return false;
  const labelColumn = row.findIndex(isFilled);
  const recent = above.slice(-MOST_FOOTER_ROWS);
  const labelsNumbers = recent.every((other) => kindOfCell(other[labelColumn]) !== 'text');
  return labelsNumbers || !isWholeTable || addsUp(row, above);
}

/**
 * `North Total` adds up the rows of `North` just above it, and `Subtotal` those from `since` on. If
 * the first of them are no longer held, the label has to do.
 */
function isSubtotalRow(row: RawRow, held: RawRow[], since: number, isWholeTable: boolean): boolean {
  const column = row.findIndex(isFilled);
  const label = row[column];
  const match =
    typeof label === 'string' && /total|summe|ergebnis/i.test(label) && SUBTOTAL.exec(label.trim());
  if (!match) return false;
  const name = match[1] ?? match[2];
  const start = name ? held.findLastIndex((other) => textOf(other[column]) !== name) + 1 : since;
  const figures = filledCells(row).slice(1);
  if (start === held.length || figures.length === 0) return false;
  if (!figures.every((cell) => kindOfCell(cell) === 'number')) return false;
  return (start <= 0 && !isWholeTable) || addsUp(row, held.slice(start));
}

/** How many of the last rows are totals, or remarks that are set apart from the table. */
function countFooterRows({ rows, indexes }: BodyBatch, width: number, isWhole: boolean): number {
  let start = rows.length;
  for (let at = rows.length - 1; at >= Math.max(0, rows.length - MOST_FOOTER_ROWS); at--) {
    const row = rows[at] ?? [];
    const cells = filledCells(row);
    if (cells[0] === '```') start = at;
    else if (width > 1 && isTotalsRow(row, rows.slice(0, at), isWhole)) return rows.length - at;
    else if (width === 1 || cells.length > 1 || !/\p{L}.*\s/u.test(cells[0] ?? '')) break;
    else if (at > 0 && indexes[at - 1] !== (indexes[at] ?? 0) - 1) start = at;
  }
  return rows.length - start;
}

/** Streams the rows that are records: no titles, blank rows, repeated headers, subtotals or footers. */
export async function* readBody(
  grid: Grid,
  { header, firstDataRow }: Layout,
  choices: ReadingChoices,
  leftOut: LeftOut,
): AsyncGenerator<BodyBatch> {
  const width = header.length;
  const namedWidth = header.findLastIndex(Boolean) + 1 || width;
  const firstNamed = header.findIndex(Boolean);
  const mayRepeat = !grid.header && header.filter(Boolean).length > 1;

  function isHeaderAgain(row: RawRow): boolean {
    if (textOf(row[firstNamed]) !== header[firstNamed]) return false;
    return header.every((name, column) => textOf(row[column]) === name);
  }

  async function checkWidths(batch: BodyBatch): Promise<BodyBatch> {
    for (let at = 0; at < batch.rows.length; at++) {
      const row = batch.rows[at];
      if (!row || row.length === width) continue;
      const isLong = row.slice(width).some(isFilled);
      if (isLong || (row.length < namedWidth && !choices.padShortRows)) {
        const advice = isLong
          ? 'Give that column a name in the header or, if a value holds the separator, put it in quotes.'
          : 'The file may be cut short. If the missing cells are empty ones at the end, choose to fill short rows (padShortRows).';
        const place = await grid.place(batch.indexes[at] ?? 0);
        throw unreadable(
          `On ${place}, the number of cells is ${row.length}, but the header has ${namedWidth}. ${advice}`,
        );
      }
      row.length = width;
    }
    return batch;
  }

  // The last rows may be a footer, so some are always held back until more have come.
  const held: BodyBatch = { rows: [], indexes: [], fractionDone: 1 };
  let isWholeTable = true;
  let sinceSubtotal = 0;
  let index = 0;
  /** Where in the held rows an empty row came, and has not been looked at yet. */
  let gaps: number[] = [];

  async function checkGaps(before: number): Promise<void> {
    for (const [at, gap] of gaps.entries()) {
      // Where every other row is empty, an empty row sets nothing apart.
      const isSpacing = gaps[at - 1] === gap - 1 && gaps[at + 1] === gap + 1;
      if (gap < before && !isSpacing) await checkNoSecondTable(grid, header, held, gap);
    }
    gaps = gaps.filter((gap) => gap >= before);
  }

  for await (const { rows, fractionDone } of grid.batches()) {
    for (const row of rows) {
      if (index++ < firstDataRow) continue;
      if (!row.some(isFilled)) {
        if (!grid.header && !choices.oneTable && gaps.at(-1) !== held.rows.length)
          gaps.push(held.rows.length);
      } else if (mayRepeat && isHeaderAgain(row)) {
        if (gaps.at(-1) === held.rows.length) gaps.pop();
        leftOut.repeatedHeaders++;
      } else if (mayRepeat && isSubtotalRow(row, held.rows, sinceSubtotal, isWholeTable)) {
        leftOut.subtotals++;
        sinceSubtotal = held.rows.length;
      } else {
        held.rows.push(row);
        held.indexes.push(index - 1);
      }
    }
    const count = held.rows.length - 2 * Math.max(MOST_FOOTER_ROWS, CONTEXT_ROWS);
    if (count <= 0 || (isWholeTable && fractionDone === 1)) continue;
    isWholeTable = false;
    sinceSubtotal -= count;
    await checkGaps(held.rows.length - CONTEXT_ROWS);
    gaps = gaps.map((gap) => gap - count);
    const indexes = held.indexes.splice(0, count);
    yield await checkWidths({ rows: held.rows.splice(0, count), indexes, fractionDone });
  }

  await checkGaps(held.rows.length);
  const end =
    held.rows.length - (grid.header ? 0 : countFooterRows(held, namedWidth, isWholeTable));
  leftOut.footer = captionOf(held.rows.splice(end));
  if (leftOut.footer.length > 0) {
    const place = await grid.place(held.indexes[end] ?? 0);
    leftOut.notes.push(
      `From ${place} on there are totals or remarks, which are kept as the caption and not as rows.`,
    );
  }
  yield await checkWidths(held);
}
