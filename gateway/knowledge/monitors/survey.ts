import { SallyportError } from '../../contract/errors.ts';
import type { Threshold, Watched } from '../../contract/knowledge/monitors.ts';
import type { Query } from '../../contract/knowledge/query.ts';
import { SAVED_LIMITS } from '../../contract/limits.ts';
import { columnName, isGrouped } from '../../formats/query-wording.ts';
import { withColumns } from '../definitions/parts.ts';
import { importedProperties, type ObjectType, present } from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { countObjects, objectsSql, rowsOf, valueSql } from '../ontology/value-sql.ts';
import { outputValue, planQuery } from '../query/run-query.ts';
import type { Value } from '../reading/content.ts';

/** What matched at one moment. */
export interface Sighting {
  /** The ids of the properties that tell objects apart. Groups go by their own columns. */
  identity: string[];
  /** One for each object or group. Objects that cannot be told apart repeat a key. */
  keys: string[];
}

export interface Survey {
  scope: Scope;
  watched: Watched;
  nowMs: number;
}

const PASSES: Record<Threshold['op'], (value: number, bound: number) => boolean> = {
  gt: (value, bound) => value > bound,
  gte: (value, bound) => value >= bound,
  lt: (value, bound) => value < bound,
  lte: (value, bound) => value <= bound,
  eq: (value, bound) => value === bound,
  ne: (value, bound) => value !== bound,
};

/** The query whose rows become alerts. A threshold with no aggregate is on the count. */
export function answerQuery(scope: Scope, { query, threshold }: Watched): Query {
  if (isGrouped(query)) return query;
  if (threshold) return { type: query.type, where: query.where, aggregate: [{ fn: 'count' }] };
  // Whatever columns were chosen, an alert must say which object it is about.
  const type = scope.type(query.type);
  const { select = [] } = withColumns(scope, query);
  const key = scope.properties(type).filter(({ id }) => type.key.includes(id));
  const lacking = key.filter(({ name }) => select.every((column) => columnName(column) !== name));
  return { ...query, select: [...lacking.map(({ name }) => name), ...select] };
}

export function watchesObjects({ query, threshold }: Watched): boolean {
  return !threshold && !isGrouped(query);
}

/** The key; failing that the first column, if no value of it repeats; failing that every column. */
function identityFor({ store }: Scope, type: ObjectType): string[] {
  if (type.key.length > 0) return type.key;
  const all = importedProperties(type).map(({ id }) => id);
  const rows = rowsOf(store, type);
  const first = valueSql(rows, present(all[0]));
  const distinct = store.number(`SELECT count(DISTINCT ${first}) ${objectsSql(rows)}`);
  return distinct > 1 && distinct === countObjects(store, type) ? all.slice(0, 1) : all;
}

/** As text, so that a retype from number to text does not make an object new. */
function keyOf(values: Value[]): string {
  return JSON.stringify(values.map((value) => (value === null ? null : String(value))));
}

function* rowsFor({ scope, nowMs }: Survey, query: Query): Generator<Value[]> {
  const { sql, columns } = planQuery(scope, query, nowMs);
  for (const row of scope.store.db.prepare<[], Value[]>(sql).raw().iterate()) {
    yield columns.map((column, at) => outputValue(row[at] ?? null, column));
  }
}

function isPast({ query, threshold }: Watched, measured: Value | undefined): boolean {
  if (!threshold) return true;
  // The sum of nothing is zero, but nothing has no average, lowest or highest.
  const value = measured ?? (query.aggregate?.[0]?.fn === 'sum' ? 0 : undefined);
  return typeof value === 'number' && PASSES[threshold.op](value, threshold.value);
}

/** Each match's key, with its row of the answer, or with no row where `keysOnly` allows. */
function* matches(survey: Survey, identity: string[], keysOnly: boolean) {
  const { scope, watched } = survey;
  const query = answerQuery(scope, watched);
  if (!watchesObjects(watched)) {
    const measures = query.aggregate?.length || 1;
    for (const row of rowsFor(survey, query)) {
      if (isPast(watched, row.at(-1))) yield { key: keyOf(row.slice(0, -measures)), row };
    }
    return;
  }
  const { properties } = scope.type(query.type);
  // No name that a person can give holds a control character, so these cannot clash with one.
  const own = identity.map((id) => ({ property: present(properties[id]).name, as: `\0${id}` }));
  const select = [...own, ...(keysOnly ? [] : (query.select ?? []))];
  for (const row of rowsFor(survey, { ...query, select })) {
    yield { key: keyOf(row.slice(0, own.length)), row: row.slice(own.length) };
  }
}

/** The scope must see everything, since a key may be masked. */
export function sight(survey: Survey, earlier?: Sighting): Sighting {
  const { scope, watched } = survey;
  const type = scope.type(watched.query.type);
  let identity: string[] = [];
  if (watchesObjects(watched)) {
    const stillStands = earlier?.identity.every((id) => type.properties[id]);
    identity = earlier && stillStands ? earlier.identity : identityFor(scope, type);
  }
  const keys: string[] = [];
  for (const { key } of matches(survey, identity, true)) {
    if (keys.push(key) <= SAVED_LIMITS.matches) continue;
    throw new SallyportError(
      'too_large',
      `A monitor follows ${SAVED_LIMITS.matches} matches at most. Narrow its query, or give it a threshold on the count.`,
    );
  }
  return { identity, keys };
}

/** The keys of `now` that `was` lacks. Sightings by different identities cannot be compared. */
export function newKeys(was: Sighting, now: Sighting): string[] {
  if (String(was.identity) !== String(now.identity)) return [];
  const left = new Map<string, number>();
  for (const key of was.keys) left.set(key, (left.get(key) ?? 0) + 1);
  return now.keys.filter((key) => {
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
}

/** A row of the answer for each key. Of objects that share one, the last are taken to be new. */
export function rowsWithKeys(survey: Survey, { identity, keys }: Sighting): Value[][] {
  const rows = new Map(keys.map((key): [string, Value[][]] => [key, []]));
  for (const { key, row } of matches(survey, identity, false)) rows.get(key)?.push(row);
  return keys.map((key) => rows.get(key)?.pop() ?? []);
}

/** What a monitor starts from: objects that already match are not new, but a crossed threshold is. */
export function baselineOf({ threshold }: Watched, sighting: Sighting): Sighting {
  return threshold ? { ...sighting, keys: [] } : sighting;
}
