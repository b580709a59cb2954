import type Database from 'better-sqlite3';
import type { Value } from '../reading/content.ts';
import { type Fix, present } from './model.ts';

// SQL that spells out each fix takes SQLite quadratic time to prepare. So SQL only names a run of
// fixes, and asks these functions for each row's.

/** SQLite limits a function's arguments, and a fix may match on every column. */
const VALUES_PER_CALL = 100;
/** A blob, which no value equals. */
const NO_FIX = Buffer.alloc(0);

/** A run of fixes, indexed once for each set of properties that some of them match by. */
export interface FixTable {
  fixes: Fix[];
  indexes: { properties: string[]; places: Map<Key, number> }[];
}

type Key = string | null;

/** As text, so that a fix still finds its object after a column of numbers is read as text. */
function keyOf(value: Value): Key {
  return value === null ? null : String(value);
}

function packValues(...values: Value[]): string {
  return JSON.stringify(values.map(keyOf));
}

function inCalls<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / VALUES_PER_CALL) }, (_, call) =>
    items.slice(call * VALUES_PER_CALL, (call + 1) * VALUES_PER_CALL),
  );
}

function matchKey(values: Value[]): Key {
  if (values.length === 1) return keyOf(values[0] ?? null);
  return inCalls(values)
    .map((some) => packValues(...some))
    .join('');
}

/** SQL that gives a row's `matchKey`. */
export function matchKeySql(columns: string[]): string {
  if (columns.length === 1) return present(columns[0]);
  return inCalls(columns)
    .map((some) => `pack_values(${some.join()})`)
    .join(' || ');
}

export function fixTable(fixes: Fix[]): FixTable {
  const indexes = new Map<string, FixTable['indexes'][number]>();
  for (const [place, { match }] of fixes.entries()) {
    const properties = Object.keys(match);
    const index = indexes.get(properties.join()) ?? { properties, places: new Map() };
    indexes.set(properties.join(), index);
    index.places.set(matchKey(Object.values(match)), place);
  }
  return { fixes, indexes: [...indexes.values()] };
}

/** Of several fixes to one row, the latest. There is a key for each index. */
function latestFix({ fixes, indexes }: FixTable, keys: Value[]): Fix | undefined {
  const place = indexes.reduce(
    (latest, { places }, at) => Math.max(latest, places.get(keyOf(keys[at] ?? null)) ?? -1),
    -1,
  );
  return place < 0 ? undefined : fixes[place];
}

/** `fix_replaced(table, keys…)` and `fix_value(table, keys…)` give what the literals would. */
export function registerFixFunctions(db: Database.Database, tables: Map<string, FixTable>): void {
  const options = { deterministic: true, varargs: true };
  db.function('pack_values', options, packValues);
  for (const part of ['replaced', 'value'] as const) {
    db.function(`fix_${part}`, options, (name: string, ...keys: Value[]) => {
      const fix = latestFix(present(tables.get(name)), keys);
      if (!fix) return NO_FIX;
      const value = fix[part];
      // SQLite would take a JavaScript number for a float, and spell 7 as 7.0.
      return typeof value === 'number' && Number.isSafeInteger(value) ? BigInt(value) : value;
    });
  }
}
