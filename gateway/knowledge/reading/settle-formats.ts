import { readingChoices, type ReadingQuestion } from '../../contract/knowledge/reading.ts';
import type { CellFormat } from './cell-format.ts';
import type { ColumnReader } from './column-reader.ts';
import type { Conventions } from './content.ts';
import type { Grid } from './grid.ts';

const CHOICES = ['dateOrder', 'decimalMark'] as const;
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
  return CHOICES.flatMap((choice) => {
    const asking = open.filter(({ candidates }) => candidates[0]?.assumes?.choice === choice);
    if (asking.length === 0) return [];
    const names = asking.map(({ name }) => name);
    const options = [...new Set(asking.flatMap((column) => column.options))];
    const offered = options.map((option) => `"${option}"`).join(' or ');
    const doubt = options.includes('ymd')
      ? ADVICE[choice].replace(' and month', ', month and year')
      : ADVICE[choice];
    const message = `In ${names.join(', ')}, ${doubt}. They stay text, as typed, until you choose how they are written (${choice}: ${offered}).`;
    return [{ choice, options, columns: names, message }];
  });
}

export function conventionsOf(columns: ColumnReader[]): Conventions {
  const proven: Record<string, string | undefined> = {};
  const open = CHOICES.filter((choice) => {
    const using = columns.filter(({ candidates }) => candidates[0]?.assumes?.choice === choice);
    const shown = new Set(using.flatMap(({ options }) => (options.length === 1 ? options : [])));
    if (shown.size === 1) [proven[choice]] = shown;
    return shown.size === 0 && using.some(({ disputed }) => disputed);
  });
  return { proven: readingChoices.parse(proven), open };
}
