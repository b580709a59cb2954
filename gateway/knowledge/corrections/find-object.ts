import { SallyportError } from '../../contract/errors.ts';
import type { Row } from '../../contract/knowledge/query.ts';
import { storedValue } from '../ontology/expression.ts';
import { lineageOf } from '../ontology/lineage.ts';
import { importedProperties, type Match, type ObjectType, present } from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { literalSql } from '../ontology/sql.ts';
import { matchSql, objectsSql, type Rows, rowsOf, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import { importedSql } from '../store/layout.ts';

export interface FoundObject {
  rows: Rows;
  row: number;
  match: Match;
  /** Its values for some SQL over `rows`. */
  read(this: void, sql: string[]): Value[];
}

/** A caller's values for an object, by property id. */
export function storedValues(scope: Scope, type: ObjectType, object: Row): Match {
  const entries = Object.entries(object).map(([name, cell]) => {
    const property = scope.openProperty(type, name);
    return [property.id, storedValue(cell, property.type, name)] as const;
  });
  return Object.fromEntries(entries);
}

/** The one object with these values, and the imported values that will find it again. */
export function findObject(scope: Scope, type: ObjectType, object: Row): FoundObject {
  const { store } = scope;
  const rows = rowsOf(store, type);
  const given = Object.entries(storedValues(scope, type, object)).map(([id, value]) => ({
    id,
    test: `${valueSql(rows, id)} IS ${literalSql(value)}`,
  }));
  if (given.length === 0) {
    throw new SallyportError(
      'invalid_input',
      `Give values that pick out one object of ${type.name}, such as its key.`,
    );
  }
  const firstTwo = (...tests: string[]) =>
    store.arrays<[number]>(`SELECT t.r ${objectsSql(rows, ...tests)} LIMIT 2`).flat();
  const [row, another] = firstTwo(...given.map(({ test }) => test));
  const names = Object.keys(object).join(' and ');
  if (row === undefined) {
    throw new SallyportError(
      'not_found',
      `No object of ${type.name} has that ${names}. Find it with a query first.`,
    );
  }
  if (another !== undefined) {
    throw new SallyportError(
      'conflict',
      `More than one object of ${type.name} has that ${names}. Give more values, or use fix_matching.`,
    );
  }

  function read(sql: string[]): Value[] {
    return present(
      store.arrays<Value[]>(`SELECT ${sql.join()} FROM ${rows.table} t WHERE t.r = ?`, row)[0],
    );
  }

  function matchOn(properties: string[]): Match {
    const values = read(properties.map((id) => importedSql(type, id, 't')));
    return Object.fromEntries(properties.map((id, index) => [id, values[index] ?? null]));
  }

  const naming = type.key.length > 0 ? type.key : given.map(({ id }) => id);
  let match = matchOn([...new Set(naming.flatMap((id) => [...lineageOf(type, id).inputs]))].sort());
  // Corrections can tell apart two objects that the file did not.
  if (firstTwo(matchSql(rows, match)).length > 1) {
    match = matchOn(importedProperties(type).map(({ id }) => id));
  }
  return { rows, row, match, read };
}
