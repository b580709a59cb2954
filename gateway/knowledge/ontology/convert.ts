import type { ColumnType, ReadingChoices } from '../../contract/knowledge/reading.ts';
import type { CellFormat } from '../reading/cell-format.ts';
import { ColumnReader } from '../reading/column-reader.ts';
import type { Value } from '../reading/content.ts';

export { areAlike, isNumeric } from '../reading/cell-format.ts';

export type Spelling = Pick<ReadingChoices, 'dateOrder' | 'decimalMark'>;

export function isDate(type: ColumnType): boolean {
  return type === 'date' || type === 'datetime';
}

const knownFormats = new Map<string, CellFormat[]>();

function formatsOf(type: ColumnType, spelling: Spelling): CellFormat[] {
  const key = `${type} ${spelling.dateOrder} ${spelling.decimalMark}`;
  let formats = knownFormats.get(key);
  if (!formats) {
    formats = new ColumnReader(type, { ...spelling, types: { [type]: type } }).candidates;
    if (type === 'number') formats = [...formats, ...formatsOf('integer', spelling)];
    knownFormats.set(key, formats);
  }
  return formats;
}

/** Reads text as an import would. A value that could be read in two ways is not read. */
function parse(text: string, type: ColumnType, spelling: Spelling): Value {
  let found: Value = null;
  for (const format of formatsOf(type, spelling)) {
    const value = format.parse(text);
    if (value === undefined) continue;
    if (found !== null && found !== value) return null;
    if (!format.assumes || spelling[format.assumes.choice]) return value;
    found = value;
  }
  return found;
}

/** Gives null for a value that does not convert. */
export function convert(
  value: Value,
  from: ColumnType,
  to: ColumnType,
  spelling: Spelling = {},
): Value {
  if (value === null || from === to) return value;
  if (to === 'text') return from === 'boolean' ? String(Boolean(value)) : String(value);
  if (typeof value === 'number' && to === 'number') return value;
  if (typeof value === 'number' && to === 'integer') return Number.isInteger(value) ? value : null;
  const text = String(value).trim();
  if (from === 'datetime' && to === 'date') return text.slice(0, 10);
  return parse(text, to, spelling);
}
