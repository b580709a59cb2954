import { SallyportError } from '../../contract/errors.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { fromSql, importedSql, type Layout, layoutOf } from '../store/layout.ts';
import type { Store } from '../store/store.ts';
import { type Expression, expressionSql, ORIGIN } from './expression.ts';
import { fixTable, matchKeySql } from './fix-table.ts';
import { keptDigest, lineageOf, type Steps, stepsUpTo, valuesDigest } from './lineage.ts';
import { currentLoads, type Match, type ObjectType, onceEach, present } from './model.ts';
import { allOf, anyOf, isColumn, literalSql } from './sql.ts';

/** A longer value is named once in a subquery, or each step on it would double its length. */
const REPEATABLE_CHARS = 120;
/** Up to here, listing the fixed rows in SQL is cheaper than looking every row up. */
const FEW_FIXES = 200;

/** One use of a type's table in a statement. */
export interface Rows {
  store: Store;
  type: ObjectType;
  alias: string;
  /** The table, without its alias. */
  table: string;
  layout: Layout | undefined;
}

export function rowsOf(store: Store, type: ObjectType, alias = 't'): Rows {
  return { store, type, alias, table: fromSql(store, type), layout: layoutOf(store, type) };
}

export function matchSql({ type, alias }: Rows, match: Match): string {
  return allOf(
    Object.entries(match).map(
      ([id, value]) => `${importedSql(type, id, alias)} IS ${literalSql(value)}`,
    ),
  );
}

/** A quick test that lets nearly every row skip the list of matches. */
export function mayMatchSql({ type, alias }: Rows, matches: Match[]): string {
  const firsts = matches.map((match) => present(Object.entries(match)[0]));
  const tests = [...Map.groupBy(firsts, ([id]) => id)].flatMap(([id, entries]) => {
    const column = importedSql(type, id, alias);
    const values = entries.map(([, value]) => value);
    const inList = `${column} IN (${values.map(literalSql).join()})`;
    return values.includes(null) ? [inList, `${column} IS NULL`] : [inList];
  });
  return anyOf(tests);
}

function withValue(sql: string, use: (value: string) => string): string {
  if (sql.length <= REPEATABLE_CHARS) return use(sql);
  return `(SELECT ${use('v')} FROM (SELECT ${sql} AS v))`;
}

/** The step that the fixes at the end of a list stand on. */
export const beneathFixes = onceEach(
  (steps: Steps): string => steps.findLast(([, step]) => 'rule' in step)?.[0] ?? ORIGIN,
);

const lastFixes = onceEach((steps: Steps) => {
  const run = steps.slice(steps.findLastIndex(([, step]) => 'rule' in step) + 1);
  return fixTable(run.flatMap(([, step]) => ('fix' in step && !step.fix.dropped ? step.fix : [])));
});

function fixesSql(rows: Rows, id: string, steps: Steps, digest: string): string {
  const { store, type, alias } = rows;
  const beneath = valueSql(rows, id, beneathFixes(steps));
  const table = lastFixes(steps);
  if (table.fixes.length === 0) return beneath;
  store.fixTables.set(digest, table);
  const keys = table.indexes.map(({ properties }) =>
    matchKeySql(properties.map((each) => importedSql(type, each, alias))),
  );
  const args = [literalSql(digest), ...keys].join();
  const few = table.fixes.length <= FEW_FIXES && table.fixes.map(({ match }) => match);
  return withValue(beneath, (value) => {
    const applies = [few ? mayMatchSql(rows, few) : 'true', `${value} IS fix_replaced(${args})`];
    return `iif(${allOf(applies)}, fix_value(${args}), ${value})`;
  });
}

function computedSql(rows: Rows, id: string, after: string | undefined): string {
  const property = present(rows.type.properties[id]);
  const steps = stepsUpTo(property, after);
  const [, last] = steps.at(-1) ?? [];
  if (!last) {
    const { origin } = property;
    return 'formula' in origin
      ? ownExpressionSql(rows, origin.formula)
      : importedSql(rows.type, id, rows.alias);
  }
  if ('fix' in last) return fixesSql(rows, id, steps, lineageOf(rows.type, id, after).digest);
  // A rule's references to its own property are to whatever step now lies beneath it.
  return withValue(valueSql(rows, id, steps.at(-2)?.[0] ?? ORIGIN), (beneath) =>
    expressionSql(last.rule, (reference) =>
      reference.property === id ? beneath : valueSql(rows, reference.property, reference.after),
    ),
  );
}

/** A stored column where there is one, and otherwise the expression that works the value out. */
export function valueSql(rows: Rows, id: string, after?: string): string {
  const { digest } = lineageOf(rows.type, id, after);
  const slot = rows.layout?.slots.find((each) => each.digest === digest);
  const sql = slot ? `${rows.alias}.${slot.column}` : computedSql(rows, id, after);
  if (sql.length <= KNOWLEDGE_LIMITS.valueSqlChars) return sql;
  throw new SallyportError(
    'too_large',
    'One property would carry too many corrections. Correct the file and import it as a new type.',
  );
}

function ownExpressionSql(rows: Rows, expression: Expression): string {
  return expressionSql(expression, ({ property, after }) => valueSql(rows, property, after));
}

export function computedKeptSql(rows: Rows): string {
  const { alias, table } = rows;
  let conditions: string[] = [];
  for (const removal of Object.values(rows.type.removals)) {
    if ('duplicatesBy' in removal) {
      const by = removal.duplicatesBy.map((each) => ownExpressionSql(rows, each));
      // Objects that are empty in every one of these are not thereby the same object.
      const blank = allOf(by.map((value) => `${value} IS NULL`));
      conditions = [
        `${alias}.r IN (SELECT min(${alias}.r) FROM ${table} ${alias} WHERE ${allOf(conditions)}
           GROUP BY iif(${blank}, ${alias}.r, 0), ${by.join()})`,
      ];
    } else {
      const merged = anyOf(removal.merged.map((match) => matchSql(rows, match)));
      const survivor = `SELECT 1 FROM ${table} ${alias} WHERE ${matchSql(rows, removal.keep)}`;
      conditions.push(`NOT (${merged} AND EXISTS (${survivor}))`);
    }
  }
  return allOf(conditions);
}

/** True for the rows that are objects, and not merged away. */
export function keptSql(rows: Rows): string {
  const isStored = rows.layout?.keptColumn === keptDigest(rows.type);
  return isStored ? `${rows.alias}.kept` : computedKeptSql(rows);
}

/** `FROM … WHERE …` over the objects that meet the conditions. */
export function objectsSql(rows: Rows, ...conditions: string[]): string {
  return `FROM ${rows.table} ${rows.alias} WHERE ${allOf([keptSql(rows), ...conditions])}`;
}

export function countObjects(store: Store, type: ObjectType): number {
  const rows = rowsOf(store, type);
  if (rows.layout?.counted?.kept === keptDigest(type)) return rows.layout.counted.objects;
  const loads = currentLoads(type);
  if (loads.every(({ mode }) => mode !== 'upsert') && keptSql(rows) === 'true') {
    return loads.reduce((sum, load) => sum + load.rows, 0);
  }
  return store.number(`SELECT count(*) ${objectsSql(rows)}`);
}

/** Whether main's data is known to hold at most one object for any values of these properties. */
export function isUnique({ type, layout }: Rows, properties: string[]): boolean {
  const covered = type.key.length > 0 && type.key.every((id) => properties.includes(id));
  return covered && layout?.uniqueKey === valuesDigest(type, type.key);
}

export function storedColumns(rows: Rows, properties: string[]): string[] | undefined {
  const values = properties.map((id) => valueSql(rows, id));
  if (!values.every(isColumn)) return undefined;
  return values.map((sql) => sql.slice(rows.alias.length + 1));
}
