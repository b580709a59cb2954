import { QUOTED } from './csv-grid.ts';
import { filledCells } from './grid.ts';

const QUOTED_CELL = new RegExp(`(?<=^|[\t\r\n])${QUOTED}(?<=")(?=[\t\r\n]|$)`, 'g');

function hasEvenTabs(text: string): boolean {
  let width: number | undefined;
  let lines = 0;
  let separatesValues = false;
  for (const [line] of text.matchAll(/[^\r\n]+/g)) {
    if (line.trim() === '') continue;
    const cells = line.split('\t');
    width ??= cells.length;
    if (width === 1 || cells.length !== width) return false;
    separatesValues ||= filledCells(cells).length > 1;
    lines++;
  }
  return separatesValues && lines > 1;
}

/** Excel saves a sheet as `.txt` with tabs, and quotes a cell that holds a tab or a line break. */
export function isTabbedTable(text: string): boolean {
  if (!text.includes('\t')) return false;
  return hasEvenTabs(text) || hasEvenTabs(text.replace(QUOTED_CELL, 'cell'));
}
