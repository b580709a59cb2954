import type { ReadingQuestion } from '../../contract/knowledge/reading.ts';
import type { CellFormat } from './cell-format.ts';
import type { ColumnReader } from './column-reader.ts';
import type { Grid } from './grid.ts';

const ADVICE: Record<ReadingQuestion['choice'], string> = {
  dateOrder: 'day and month cannot be told apart, so the dates are ambiguous',
  decimalMark: 'a point or comma could mark decimals or thousands, so the numbers are ambiguous',
};

/** The convention for a column that leaves it open: what the table's other columns all prove. */
function borrowOption(column: ColumnReader, columns: ColumnReader[], grid: Grid) {
  const proven = columns.flatMap(({ options }) => (options.length === 1 ? options : []));
  const fitting = column.options.filter((option) => proven.includes(option));
  if (fitting.length > 0) return fitting.length === 1 ? fitting[0] : undefined;
  // The usual mark explains 1.234, but 1,234 is written both ways by the same programs.
  const usual = column.options.find((option) => option === grid.usualDecimalMark);
  return column.disputed?.includes(',') ? undefined : usual;
}

function chooseFormat(column: ColumnReader, columns: ColumnReader[], grid: Grid) {
  if (!column.hasValues && !column.chosenType) return undefined;
  if (!column.disputed || column.options.length < 2) return column.candidates[0];
  const option = borrowOption(column, columns, grid);
  return option ? column.candidates.find(({ assumes }) => assumes?.option === option) : undefined;
}

/** Gives each column its best format so far, and says whether any column's has changed. */
export function settleFormats(columns: ColumnReader[], grid: Grid): boolean {
  let changed = false;
  for (const column of columns) {
    const format: CellFormat | undefined = chooseFormat(column, columns, grid);
    changed ||= format !== column.format;
    column.use(format);
  }
  return changed;
}

export function openQuestions(columns: ColumnReader[]): ReadingQuestion[] {
  const open = columns.filter(({ format, options }) => !format && options.length > 1);
  return (['dateOrder', 'decimalMark'] as const).flatMap((choice) => {
    const asking = open.filter(({ candidates }) => candidates[0]?.assumes?.choice === choice);
    if (asking.length === 0) return [];
    const names = asking.map(({ name }) => name);
    const options = [...new Set(asking.flatMap((column) => column.options))];
    const offered = options.map((option) => `"${option}"`).join(' or ');
    const message = `In ${names.join(', ')}, ${ADVICE[choice]}. They stay text, as typed, until you choose ${choice}: ${offered}.`;
    return [{ choice, options, columns: names, message }];
  });
}
