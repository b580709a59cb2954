import { isJsonObject, type Json } from '../../contract/json.ts';
import { READING_LIMITS } from '../../contract/limits.ts';
import type { Value } from './content.ts';
import type { RawRow } from './grid.ts';
import { numberOrId } from './number-formats.ts';
import { tooLarge } from './refusal.ts';
import { normalizeText } from './text-file.ts';

function keepLongIds(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === 'number' && context?.source ? numberOrId(context.source) : value;
}

/** Python writes NaN and Infinity bare. They are read as empty, as they are in a CSV file. */
export function nullNonNumbers(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  const stringOrNonNumber = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g;
  return text.replace(stringOrNonNumber, (found) => (found.startsWith('"') ? found : 'null'));
}

/** Throws a `SyntaxError`. A reviver is slow, so it is used only where digits could be lost. */
export function parseJson(text: string): Json {
  checkDepth(text);
  const reviver = /(?<![\d."])\d{16}/.test(text) ? keepLongIds : undefined;
  return JSON.parse(nullNonNumbers(text), reviver) as Json;
}

function checkDepth(text: string): void {
  let depth = 0;
  let isInString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (isInString && character === '\\') at++;
    else if (character === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > READING_LIMITS.nestingDepth) {
      throw tooLarge('its values are nested too deeply', `${READING_LIMITS.nestingDepth} levels`);
    }
  }
}

export function toCell(value: Json | undefined): Value {
  if (value === null || value === undefined) return null;
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  return normalizeText(typeof value === 'string' ? value : JSON.stringify(value));
}

interface Field {
  column?: number;
  inner: Map<string, Field>;
}

/** Finds the columns of records. A nested object's fields become `address.city`; a list stays JSON. */
export class RecordColumns {
  readonly names: string[] = [];
  readonly #filled = new Set<number>();
  readonly #root: Field = { inner: new Map() };

  /** Adds the columns that the record is the first to have. */
  toRow(record: Json | undefined): RawRow {
    const row = Array<Value>(this.names.length).fill(null);
    this.#fill(row, this.#root, '', record);
    return row;
  }

  #fill(row: RawRow, field: Field, path: string, value: Json | undefined): void {
    if (isJsonObject(value)) {
      for (const key of Object.keys(value)) {
        let inner = field.inner.get(key);
        if (!inner) field.inner.set(key, (inner = { inner: new Map() }));
        this.#fill(row, inner, path ? `${path}.${key}` : key, value[key]);
      }
      return;
    }
    // Null in place of an object or a whole record is no column of its own.
    if (value === null && (field.inner.size > 0 || field === this.#root)) return;
    field.column ??= this.names.push(path || 'value') - 1;
    if (this.names.length > READING_LIMITS.columns) {
      throw tooLarge('its records have too many different fields', String(READING_LIMITS.columns));
    }
    if (value !== null) this.#filled.add(field.column);
    row[field.column] = toCell(value);
  }

  /** Blanks the names of columns that were only ever null where other records have an object. */
  header(): string[] {
    const isParent = (name: string) => this.names.some((other) => other.startsWith(`${name}.`));
    return this.names.map((name, column) =>
      isParent(name) && !this.#filled.has(column) ? '' : name,
    );
  }
}
