import type { ObjectType, Property } from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { allOf } from '../ontology/sql.ts';
import { countObjects, objectsSql, type Rows, rowsOf, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import type { Store } from '../store/store.ts';
import { columnNames, type Name, typeName } from './names.ts';

const SAMPLE_ROWS = 5000;
/** Rows are sampled in short runs, as repeats such as the lines of one order lie together. */
const RUN_ROWS = 4;
const FEWEST_SAMPLED_VALUES = 100;
/** Multiplicative hashing picks rows evenly without falling in step with a pattern in them. */
const HASH_RANGE = 2 ** 32;
const HASH_FACTOR = 2_654_435_761;

export interface SurveyedColumn {
  owner: SurveyedType;
  property: Property;
  name: Name;
  position: number;
  sql: string;
  /** Its values in the same sampled rows as the other columns'. */
  sample: Value[];
}

export interface Spread {
  distinct: number;
  /** With the values read as numbers. */
  least: number;
  most: number;
}

function remember<Result>(known: Map<string, Result>, key: string, compute: () => Result): Result {
  const result = known.get(key) ?? compute();
  known.set(key, result);
  return result;
}

/**
 * The columns of one type that the caller may compare. A sample rules out nearly every guess, so
 * that only the few that are left cost a reading of all rows.
 */
export class SurveyedType {
  readonly type: ObjectType;
  readonly name: Name;
  readonly objects: number;
  readonly columns: SurveyedColumn[];
  readonly #store: Store;
  readonly #rows: Rows;
  readonly #unique = new Map<string, boolean>();
  readonly #spreads = new Map<string, Spread>();
  readonly #values = new Map<string, Value[]>();

  constructor(scope: Scope, type: ObjectType) {
    this.type = type;
    this.name = typeName(type.name);
    this.#store = scope.store;
    this.#rows = rowsOf(scope.store, type);
    this.objects = countObjects(scope.store, type);
    const properties = scope
      .properties(type)
      .filter(
        ({ id, type: kind }) =>
          scope.access(type, id) === 'visible' && kind !== 'boolean' && kind !== 'number',
      );
    const sql = properties.map(({ id }) => valueSql(this.#rows, id));
    const threshold = Math.ceil((HASH_RANGE * SAMPLE_ROWS) / Math.max(this.objects, 1));
    const picked = `t.r / ${RUN_ROWS} % ${2 ** 31} * ${HASH_FACTOR} % ${HASH_RANGE} < ${threshold}`;
    const sample = sql.length > 0 ? this.#select(sql.join(), [picked]) : [];
    const names = columnNames(properties.map(({ name }) => name));
    this.columns = properties.map((property, position) => ({
      owner: this,
      property,
      position,
      name: names[position] ?? typeName(property.name),
      sql: sql[position] ?? 'NULL',
      sample: sample.map((row) => row[position] ?? null),
    }));
  }

  #select(what: string, conditions: string[], rest = '', ...values: unknown[]): Value[][] {
    const sql = `SELECT ${what} ${objectsSql(this.#rows, ...conditions)} ${rest}`;
    return this.#store.arrays<Value[]>(sql, ...values);
  }

  #count(what: string, conditions: string[] = []): number {
    return Number(this.#select(what, conditions)[0]?.[0] ?? 0);
  }

  /** Some values that are not empty, also where the column is nearly all empty. */
  valuesOf({ sql, sample }: SurveyedColumn): Value[] {
    return remember(this.#values, sql, () => {
      const values = sample.filter((value) => value !== null);
      if (values.length >= FEWEST_SAMPLED_VALUES || sample.length === this.objects) return values;
      return this.#select(sql, [`${sql} IS NOT NULL`], `LIMIT ${SAMPLE_ROWS}`).flat();
    });
  }

  looksUnique(columns: SurveyedColumn[]): boolean {
    const seen = new Set<string>();
    return (columns[0]?.sample ?? []).every((_value, row) => {
      const values = columns.map(({ sample }) => sample[row]);
      return !values.includes(null) && seen.size < seen.add(JSON.stringify(values)).size;
    });
  }

  /** Whether every object has its own values in these columns, and none is empty. */
  isUnique(columns: SurveyedColumn[]): boolean {
    const list = columns.map(({ sql }) => sql).join();
    return remember(this.#unique, list, () => {
      if (this.objects === 0 || !this.looksUnique(columns)) return false;
      const filled = columns.map(({ sql }) => `${sql} IS NOT NULL`);
      const groups = `SELECT 1 ${objectsSql(this.#rows, ...filled)} GROUP BY ${list}`;
      return this.#store.number(`SELECT count(*) FROM (${groups})`) === this.objects;
    });
  }

  spreadOf({ sql }: SurveyedColumn): Spread {
    return remember(this.#spreads, sql, () => {
      const what = `count(DISTINCT ${sql}), min(${sql} + 0), max(${sql} + 0)`;
      const [distinct = 0, least = 0, most = 0] = this.#select(what, []).flat().map(Number);
      return { distinct, least, most };
    });
  }

  /** The share of the whole numbers from `least` to `most` that a unique column holds. */
  densityOf({ sql }: SurveyedColumn, { least, most }: Spread): number {
    const what = `sum(${sql} + 0 BETWEEN ? AND ?)`;
    return Number(this.#select(what, [], '', least, most)[0]?.[0]) / (most - least + 1);
  }

  /** Which of the values the column holds, as text, so that 7 and "7" are one value. */
  findValues({ sql, sample, property }: SurveyedColumn, values: () => Set<string>): Set<string> {
    if (sample.length === this.objects) return new Set(sample.map(String));
    const listed = `SELECT CAST(value AS ${property.type === 'integer' ? 'INTEGER' : 'TEXT'}) FROM json_each(?)`;
    const found = this.#select(sql, [`${sql} IN (${listed})`], '', JSON.stringify([...values()]));
    return new Set(found.flat().map(String));
  }

  /** How many objects have values in `from`, and how many of those are found in `to`. */
  countMatches(from: SurveyedColumn[], to: SurveyedColumn[]): { filled: number; matched: number } {
    const target = to[0]?.owner ?? this;
    const isMixed = from.map(({ property }, at) => property.type !== to[at]?.property.type);
    const list = (columns: SurveyedColumn[]) =>
      columns.map(({ sql }, at) => (isMixed[at] ? `CAST(${sql} AS TEXT)` : sql)).join();
    const filled = from.map(({ sql }) => `${sql} IS NOT NULL`);
    // The inner `t` hides the outer one, which is just what each side's SQL needs.
    const isFound = `(${list(from)}) IN (SELECT ${list(to)} ${objectsSql(target.#rows)})`;
    return {
      filled: this.#count('count(*)', filled),
      matched: this.#count('count(*)', [allOf(filled), isFound]),
    };
  }
}
