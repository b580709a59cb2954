import type { ReadingChoices } from '../../contract/knowledge/reading.ts';
import { isNumeric } from './cell-format.ts';
import { namesAnIdentifier } from './code-columns.ts';
import { ColumnReader, mayNameADate } from './column-reader.ts';
import type { ProfiledColumn, RowSink, TableSummary } from './content.ts';
import { SERIAL_DATES } from './date-formats.ts';
import { kindOfCell } from './find-header.ts';
import type { Grid } from './grid.ts';
import { proposeLabel } from './propose-label.ts';
import { unreadable } from './refusal.ts';
import { conventionsOf, openQuestions, settleFormats } from './settle-formats.ts';
import { readBody, type BodyBatch, type LeftOut } from './table-body.ts';
import { findLayout, type Layout } from './table-layout.ts';

/** A text column with this share of numbers or dates was probably meant to hold nothing else. */
const NEARLY_ALL = 0.8;

interface Scan {
  grid: Grid;
  layout: Layout;
  choices: ReadingChoices;
  columns: ColumnReader[];
}

interface Pass extends LeftOut {
  rows: number;
  kept: ColumnReader[];
}

/** A column with neither a name nor a value is a margin, or a separator at the end of a line. */
function keptColumns({ columns, layout }: Scan): ColumnReader[] {
  return columns.filter(({ hasValues }, index) => hasValues || layout.header[index]);
}

function studyBatch({ rows, indexes }: BodyBatch, columns: ColumnReader[]): void {
  for (const [index, column] of columns.entries()) {
    for (let at = 0; at < rows.length; at++) {
      column.study(rows[at]?.[index], indexes[at] ?? 0);
      if (column.hasValues && column.candidates.length === 0) break;
    }
  }
}

function convertBatch({ rows, indexes }: BodyBatch, columns: ColumnReader[]): void {
  for (const [index, column] of columns.entries()) {
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      if (row) row[index] = column.read(row[index], indexes[at] ?? 0);
    }
  }
}

async function checkChosenTypes({ columns, grid }: Scan): Promise<void> {
  for (const { name, chosenType, misfit } of columns) {
    if (!chosenType || !misfit) continue;
    const place = await grid.place(misfit.rowIndex);
    throw unreadable(
      `On ${place}, the value of ${name} is not of the chosen type, ${chosenType}. Correct it, or choose text.`,
    );
  }
}

/** Returns nothing if a format changed on the way, as the rows sent before are then wrong. */
async function readOnce(scan: Scan, sink?: RowSink): Promise<Pass | undefined> {
  const { grid, layout, choices, columns } = scan;
  const pass: Pass = { rows: 0, kept: [], repeatedHeaders: 0, subtotals: 0, footer: [], notes: [] };
  let isFirst = true;
  let isSound = true;
  for (const column of columns) column.resetCounts();
  for await (const batch of readBody(grid, layout, choices, pass)) {
    if (isFirst) {
      isFirst = false;
      studyBatch(batch, columns);
      settleFormats(columns, grid);
      pass.kept = keptColumns(scan);
      sink?.begin(pass.kept.map(({ name, type }) => ({ name, type })));
    }
    convertBatch(batch, columns);
    await checkChosenTypes(scan);
    if (settleFormats(columns, grid) || keptColumns(scan).length > pass.kept.length)
      isSound = false;
    pass.rows += batch.rows.length;
    // An unsound pass still reports its progress, so that it can be cancelled.
    let rows = isSound ? batch.rows : [];
    if (pass.kept.length < columns.length) {
      const isKept = columns.map((column) => pass.kept.includes(column));
      rows = rows.map((row) => row.filter((_cell, index) => isKept[index]));
    }
    sink?.rows(rows, batch.fractionDone);
  }
  if (!isSound) return undefined;
  const merged = columns.filter((column) => column.ruleOutMergedCodes());
  return merged.length === 0 ? pass : undefined;
}

async function columnNotes(column: ColumnReader, grid: Grid): Promise<string[]> {
  const { name, format, placeholders, misfit, sample } = column;
  const notes = format?.note ? [`${name} ${format.note}.`] : [];
  if (placeholders > 0) {
    notes.push(`In ${name}, marks such as n/a or #DIV/0! were read as empty: ${placeholders}.`);
  }
  if (column.keepsSpelling) {
    notes.push(
      `${name} is kept as text, because two of its values would become the same number. If it holds quantities, choose the type number.`,
    );
  }
  const isSerial = (text: string) => SERIAL_DATES.some((serial) => serial.parse(text));
  if (isNumeric(column.type) && mayNameADate(name) && sample.length > 0 && sample.every(isSerial)) {
    notes.push(
      `${name} may hold a spreadsheet's serial numbers for dates. To convert them, choose the type date.`,
    );
  }
  if (misfit && misfit.type !== 'boolean') {
    const typed = sample.filter((text) => /number|date/.test(kindOfCell(text)));
    const code = namesAnIdentifier(name) ? /^(?:0\d+|\d{16,}|\d+[.,]\d+)$/ : /^(?:0\d+|\d{16,})$/;
    const areCodes = sample.some((text) => code.test(text));
    if (!areCodes && typed.length >= sample.length * NEARLY_ALL) {
      const place = await grid.place(misfit.rowIndex);
      notes.push(
        `${name} is kept as text, because its value on ${place} is not a valid ${misfit.type}.`,
      );
    }
  }
  return notes;
}

function profileColumn({ name, type, nulls, longestChars, sample }: ColumnReader): ProfiledColumn {
  const label = proposeLabel({ name, type }, sample, longestChars);
  return { name, type, profile: { nulls, longestChars }, label };
}

export async function scanTable(
  grid: Grid,
  choices: ReadingChoices,
  sink?: RowSink,
): Promise<TableSummary> {
  const layout = await findLayout(grid, choices);
  const columns = layout.names.map((name) => new ColumnReader(name, choices));
  // This ends, as each unsound pass rules out a format, and none is ever ruled back in.
  let pass: Pass | undefined;
  while (!pass) pass = await readOnce({ grid, layout, choices, columns }, sink);

  const notes = [...grid.notes, ...layout.notes, ...pass.notes];
  if (pass.repeatedHeaders > 0) {
    notes.push(`Rows that repeat the header were left out: ${pass.repeatedHeaders}.`);
  }
  if (pass.subtotals > 0) notes.push(`Rows of subtotals were left out: ${pass.subtotals}.`);
  for (const column of pass.kept) notes.push(...(await columnNotes(column, grid)));
  const caption = [...(grid.caption ?? []), ...layout.caption, ...pass.footer].join('\n');
  return {
    columns: pass.kept.map(profileColumn),
    rows: pass.rows,
    ...(caption && { caption }),
    notes,
    questions: openQuestions(pass.kept),
    conventions: conventionsOf(pass.kept),
  };
}
