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
export function loadColumnSql(load: Load, property: Property, alias: string): string {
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
  const properties = importedProperties(type);

  function keyOf(load: Load, key: string[], alias: string): string[] {
    return key.map((id) => loadColumnSql(load, present(type.properties[id]), alias));
  }

  function notReplacedBy(load: Load, upserts: Load[]): string[] {
    const byKey = Map.groupBy(upserts, ({ key }) => key.join());
    return [...byKey.values()].map((group) => {
      const { key } = present(group[0]);
      const laterKeys = group.map((upsert) => {
        const columns = keyOf(upsert, key, 'u');
        const whole = allOf(columns.map((column) => `${column} IS NOT NULL`));
        return `SELECT ${columns.join()} FROM ${loadTable(upsert.id)} u WHERE ${whole}`;
      });
      return `((${keyOf(load, key, 'l').join()}) IN (${laterKeys.join(' UNION ALL ')})) IS NOT true`;
    });
  }

  const selects = loads.map((load, index) => {
    const columns = properties.map((each) => `${loadColumnSql(load, each, 'l')} AS ${each.id}`);
    const upserts = loads.slice(index + 1).filter(({ mode }) => mode === 'upsert');
    return `SELECT l.r + ${load.firstRow} AS r, ${columns.join(', ')}
      FROM ${loadTable(load.id)} l WHERE ${allOf(notReplacedBy(load, upserts))}`;
  });
  return selects.join(' UNION ALL ');
}

export function combinedColumns(type: ObjectType): string[] {
  return importedProperties(type).map((each) => `${each.id} ${SQL_TYPES[importedType(each)]}`);
}

/** What goes after FROM. Loads that have not been combined yet are combined as they are read. */
export function fromSql(store: Store, type: ObjectType): string {
  const isBuilt = currentLoads(type).length === 1 || layoutOf(store, type);
  return isBuilt ? tableOf(type) : `(${combinedSql(type)})`;
}
