import { keptDigest, lineageOf, valuesDigest } from '../ontology/lineage.ts';
import { currentLoads, type ObjectType, type Ontology } from '../ontology/model.ts';
import { anyOf, isColumn } from '../ontology/sql.ts';
import {
  computedKeptSql,
  countObjects,
  type Rows,
  storedColumns,
  valueSql,
} from '../ontology/value-sql.ts';
import {
  combinedColumns,
  combinedSql,
  type Layout,
  layoutOf,
  layouts,
  SQL_TYPES,
  tableOf,
} from './layout.ts';
import type { Store } from './store.ts';

type Building = Rows & { layout: Layout };

function startLayout(store: Store, type: ObjectType): Layout {
  if (currentLoads(type).length === 1) return { slots: [], indexes: [] };
  const table = tableOf(type);
  store.db.exec(`CREATE TABLE ${table} (r INTEGER PRIMARY KEY, ${combinedColumns(type).join()})`);
  store.db.exec(`INSERT INTO ${table} ${combinedSql(type)}`);
  return { combined: true, slots: [], indexes: [] };
}

function storeKept(rows: Building): void {
  const { store, type, table, layout } = rows;
  const sql = computedKeptSql(rows);
  if (sql === 'true' || layout.keptColumn === keptDigest(type)) return;
  if (!layout.keptColumn) store.db.exec(`ALTER TABLE ${table} ADD kept INTEGER DEFAULT 1`);
  store.db.exec(`UPDATE ${table} AS t SET kept = ${sql} WHERE kept IS NOT ${sql}`);
  layout.keptColumn = keptDigest(type);
}

/** A corrected value takes the slot of the one that it replaces, so only changed rows are written. */
function storeValues(rows: Building): void {
  const { store, type, table, layout } = rows;
  const values = Object.values(type.properties).map((property) => ({
    digest: lineageOf(type, property.id).digest,
    sqlType: SQL_TYPES[property.type],
    sql: valueSql(rows, property.id),
  }));
  const inUse = new Set(values.map(({ sql }) => sql));
  const updates = new Map<string, string>();
  for (const { digest, sqlType, sql } of values) {
    const isStored = layout.slots.some((slot) => slot.digest === digest);
    if (isColumn(sql) || isStored) continue;
    const free = layout.slots.filter(
      (slot) =>
        slot.sqlType === sqlType && !inUse.has(`t.${slot.column}`) && !updates.has(slot.column),
    );
    let slot = free.find(({ column }) => sql.includes(`t.${column}`)) ?? free[0];
    if (!slot) {
      slot = { column: `s${layout.slots.length}`, sqlType, digest };
      layout.slots.push(slot);
      store.db.exec(`ALTER TABLE ${table} ADD ${slot.column} ${sqlType}`);
    }
    slot.digest = digest;
    updates.set(slot.column, sql);
  }
  if (updates.size === 0) return;
  // One statement, so that every expression reads the slots as they were.
  const assignments = [...updates].map(([column, sql]) => `${column} = ${sql}`);
  const differs = [...updates].map(([column, sql]) => `${column} IS NOT ${sql}`);
  store.db.exec(`UPDATE ${table} AS t SET ${assignments.join()} WHERE ${anyOf(differs)}`);
}

function indexName(table: string, columns: string[]): string {
  return `${table}_by_${columns.join('_')}`;
}

function storeIndexes(rows: Building, ontology: Ontology): void {
  const { store, type, table, layout } = rows;
  const ends = Object.values(ontology.links).flatMap(({ from, to }) => [from, to]);
  const lists = [type.key, ...ends.filter((end) => end.type === type.id).map((e) => e.properties)];
  const wanted: string[][] = [];
  for (const properties of lists.sort((a, b) => b.length - a.length)) {
    const columns = storedColumns(rows, properties) ?? [];
    const isServed = wanted.some((index) => columns.every((name, at) => index[at] === name));
    if (columns.length > 0 && !isServed) wanted.push(columns);
  }
  const had = new Set(layout.indexes.map((columns) => indexName(table, columns)));
  const missing = wanted.filter((columns) => !had.delete(indexName(table, columns)));
  for (const name of had) store.db.exec(`DROP INDEX ${name}`);
  for (const columns of missing) {
    store.db.exec(`CREATE INDEX ${indexName(table, columns)} ON ${table} (${columns.join()})`);
  }
  if (missing.length > 0) store.db.exec(`ANALYZE main.${table}`);
  layout.indexes = wanted;
}

export function dropTable(store: Store, table: string): void {
  store.db.exec(`DROP TABLE IF EXISTS main.${table}`);
  store.run('DELETE FROM layout WHERE name = ?', table);
  layouts(store).delete(table);
}

export function saveLayout(store: Store, table: string, layout: Layout): void {
  store.run('REPLACE INTO layout VALUES (?, ?)', table, JSON.stringify(layout));
  layouts(store).set(table, layout);
}

/** Stores and indexes all that main works out, so that reading main costs no more than plain SQL. */
export function materialise(store: Store, ontology: Ontology): void {
  store.changed();
  const types = Object.values(ontology.types);
  const inUse = new Set(types.map(tableOf));
  for (const [table, { combined }] of layouts(store)) {
    if (combined && !inUse.has(table)) dropTable(store, table);
  }
  for (const type of types) {
    const known = layoutOf(store, type);
    const before = JSON.stringify(known);
    const layout = known ?? startLayout(store, type);
    const rows = { store, type, alias: 't', table: tableOf(type), layout };
    layouts(store).set(rows.table, layout);
    storeKept(rows);
    storeValues(rows);
    storeIndexes(rows, ontology);
    layout.counted = { kept: keptDigest(type), objects: countObjects(store, type) };
    // No version is made without checking its keys.
    layout.uniqueKey = valuesDigest(type, type.key);
    if (JSON.stringify(layout) !== before) saveLayout(store, rows.table, layout);
  }
}
