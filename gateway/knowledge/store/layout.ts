import type { ColumnType } from '../../contract/knowledge/reading.ts';
import { conversion, expressionSql } from '../ontology/expression.ts';
import { rowsDigest } from '../ontology/lineage.ts';
import {
  currentLoads,
  importedProperties,
  type Load,
  type ObjectType,
  present,
  type Property,
} from '../ontology/model.ts';
import { allOf } from '../ontology/sql.ts';
import type { Store } from './store.ts';

export const SQL_TYPES: Record<ColumnType, string> = {
  text: 'TEXT',
  integer: 'INTEGER',
  number: 'REAL',
  boolean: 'INTEGER',
  date: 'TEXT',
  datetime: 'TEXT',
};

/** What has been worked out for one table of rows. It is a cache: the ontology is the truth. */
export interface Layout {
  /** Several loads were combined into this table, so it can be dropped and built again. */
  combined?: true;
  /** Columns of corrected values, each named by the digest of what it holds. */
  slots: { column: string; sqlType: string; digest: string | null }[];
  /** The `keptDigest` that the column `kept` holds. */
  keptColumn?: string;
  counted?: { kept: string; objects: number };
  /** The `valuesDigest` of a key that is known to be unique. */
  uniqueKey?: string;
  indexes: string[][];
}

function loadLayouts(store: Store): Map<string, Layout> {
  const rows = store.all<{ name: string; stored: string }>('SELECT name, stored FROM layout');
  return new Map(rows.map(({ name, stored }) => [name, JSON.parse(stored) as Layout]));
}

export function layouts(store: Store): Map<string, Layout> {
  return store.remember(loadLayouts);
}

export function loadTable(loadId: string): string {
  return `rows_${loadId}`;
}

/** The `firstRow` of a new load. */
export function takeRowNumbers(store: Store, rows: number): number {
  const taken = rows + 1;
  return store.number('UPDATE kb SET next_row = next_row + ? RETURNING next_row', taken) - taken;
}

export function tableOf(type: ObjectType): string {
  return loadTable(rowsDigest(type));
}

export function layoutOf(store: Store, type: ObjectType): Layout | undefined {
  return layouts(store).get(tableOf(type));
}

function importedType({ origin, type }: Property): ColumnType {
  return 'imported' in origin ? origin.imported : type;
}

/** A property's imported value in one load's own table. */
function loadColumnSql(load: Load, property: Property, alias: string): string {
  const column = load.columns[property.id];
  if (!column?.type) return 'NULL';
  const reference = { property: property.id, type: column.type };
  const converted = conversion(reference, column.type, importedType(property));
  return expressionSql(converted, () => `${alias}.c${column.index}`);
}

/** A property's imported value in the type's table. */
export function importedSql(type: ObjectType, id: string, alias: string): string {
  const [load, ...later] = currentLoads(type);
  if (later.length > 0) return `${alias}.${id}`;
  return loadColumnSql(present(load), present(type.properties[id]), alias);
}

/** A row's number in the knowledgebase, which a masked reference holds. */
export function rowNumberSql(type: ObjectType, alias: string): string {
  return `(${alias}.r + ${rowOffset(type)})`;
}

export function rowOffset(type: ObjectType): number {
  const [load, ...later] = currentLoads(type);
  return later.length > 0 ? 0 : present(load).firstRow;
}

/** Selects the rows of all current loads, less those that a later upsert replaced. */
export function combinedSql(type: ObjectType): string {
  const loads = currentLoads(type);

  function selectFrom(some: Load[], properties: Property[]): string {
    const selects = some.map((load) => {
      const columns = properties.map((each) => `${loadColumnSql(load, each, 'l')} AS ${each.id}`);
      return `SELECT l.r + ${load.firstRow} AS r, ${columns.join()} FROM ${loadTable(load.id)} l`;
    });
    return selects.join(' UNION ALL ');
  }

  const properties = importedProperties(type);
  const upserts = Map.groupBy(
    loads.filter(({ mode }) => mode === 'upsert'),
    ({ key }) => key.join(),
  );
  if (upserts.size === 0) return selectFrom(loads, properties);
  // Row numbers rise from load to load, so a key's latest upsert replaces all rows below its first.
  const joins = [...upserts].map(([key, group], index) => {
    const keyed = properties.filter(({ id }) => key.includes(id));
    const keys = group.map(
      (load) => `SELECT ${load.firstRow} AS first, * FROM (${selectFrom([load], keyed)})`,
    );
    const same = allOf(keyed.map(({ id }) => `u${index}.${id} = a.${id}`));
    return {
      join: `LEFT JOIN (SELECT max(first) AS first, ${key} FROM (${keys.join(' UNION ALL ')}) GROUP BY ${key})
        u${index} ON ${same}`,
      stays: `a.r > coalesce(u${index}.first, 0)`,
    };
  });
  // The OFFSET keeps SQLite from repeating the joins for each load.
  return `SELECT a.* FROM (${selectFrom(loads, properties)} LIMIT -1 OFFSET 0) a
    ${joins.map(({ join }) => join).join(' ')} WHERE ${allOf(joins.map(({ stays }) => stays))}`;
}

export function combinedColumns(type: ObjectType): string[] {
  return importedProperties(type).map((each) => `${each.id} ${SQL_TYPES[importedType(each)]}`);
}

/** What goes after FROM. Loads that have not been combined yet are combined as they are read. */
export function fromSql(store: Store, type: ObjectType): string {
  const isBuilt = currentLoads(type).length === 1 || layoutOf(store, type);
  return isBuilt ? tableOf(type) : `(${combinedSql(type)})`;
}
