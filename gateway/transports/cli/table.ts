import stringWidth from 'string-width';
import { isJsonObject } from '../../contract/json.ts';
import { indent, inline } from './output.ts';

const CELL_CHARS = 60;

function shortened(value: unknown): string {
  const text = value === null ? '' : inline(value);
  return text.length > CELL_CHARS ? `${text.slice(0, CELL_CHARS - 1).toWellFormed()}…` : text;
}

/** Lines of cells, padded into columns. */
export function aligned(lines: string[][]): string {
  const widths: number[] = [];
  for (const cells of lines) {
    cells.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, stringWidth(cell))));
  }
  const pad = (cell: string, at: number) =>
    cell + ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
  return lines.map((cells) => cells.map(pad).join('  ').trimEnd()).join('\n');
}

export function table(rows: Record<string, unknown>[]): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const header = columns.map(inline);
  const cell = (row: Record<string, unknown>, column: string) =>
    Object.hasOwn(row, column) ? shortened(row[column]) : '';
  return aligned([
    header,
    header.map((name) => '─'.repeat(stringWidth(name))),
    ...rows.map((row) => columns.map((column) => cell(row, column))),
  ]);
}

function holdsObjects(value: unknown): boolean {
  return Array.isArray(value) ? value.some(holdsObjects) : isJsonObject(value);
}

/** Any result, for reading: a list of flat objects is a table, and the rest is an outline. */
export function outline(value: unknown): string {
  if (Array.isArray(value) && value.length > 0 && value.every(isJsonObject)) {
    const flat = !value.some((item) => Object.values(item).some(holdsObjects));
    return flat ? table(value) : value.map(outline).join('\n\n');
  }
  if (!isJsonObject(value)) return inline(value);
  return Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) =>
      holdsObjects(item)
        ? `${inline(key)}:\n${indent(outline(item))}`
        : `${inline(key)}: ${inline(item)}`,
    )
    .join('\n');
}
