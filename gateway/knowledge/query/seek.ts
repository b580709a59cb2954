import { ORIGIN } from '../ontology/expression.ts';
import { stepDigests, stepList } from '../ontology/lineage.ts';
import { type Match, present, type Step } from '../ontology/model.ts';
import { anyOf, isColumn, literalSql } from '../ontology/sql.ts';
import { mayMatchSql, type Rows, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import { importedSql } from '../store/layout.ts';

// A branch copies no index. But where it changes only some values of an indexed column, main's
// index still finds every row that can match: those that matched before, and those that changed.

const FEW_ROWS = 32;

function startsIndex({ alias, layout }: Rows, sql: string): boolean {
  return Boolean(layout?.indexes.some(([first]) => `${alias}.${first}` === sql));
}

/** Tests that indexes can answer, and that hold for each row that the steps change. */
function changedRows(rows: Rows, column: string, steps: Step[]): string[] | undefined {
  const matches: Match[] = [];
  const mapped: Value[] = [];
  for (const step of steps) {
    if ('fix' in step) {
      if (!step.fix.dropped) matches.push(step.fix.match);
    } else if ('call' in step.rule && step.rule.call === 'map') {
      const froms = step.rule.args.filter((_arg, index) => index % 2 === 1);
      mapped.push(...froms.flatMap((from) => ('value' in from ? [from.value] : [])));
    } else return undefined;
  }
  const firsts = matches.map((match) =>
    importedSql(rows.type, present(Object.keys(match)[0]), rows.alias),
  );
  if (!firsts.every((sql) => startsIndex(rows, sql))) return undefined;
  return [
    ...(matches.length > 0 ? [mayMatchSql(rows, matches)] : []),
    ...(mapped.length > 0 ? [`${column} IN (${mapped.map(literalSql).join()})`] : []),
    ...(mapped.includes(null) ? [`${column} IS NULL`] : []),
  ];
}

/** The indexed column beneath a property, and tests for the rows where the two may differ. */
function indexBeneath(rows: Rows, id: string): { column: string; changed: string[] } | undefined {
  const property = present(rows.type.properties[id]);
  const steps = stepList(property.steps);
  const stored = new Set(rows.layout?.slots.map(({ digest }) => digest));
  const last = isColumn(valueSql(rows, id))
    ? steps.length - 1
    : stepDigests(rows.type, property).findLastIndex((digest) => stored.has(digest));
  const column = valueSql(rows, id, steps[last]?.[0] ?? ORIGIN);
  if (!startsIndex(rows, column)) return undefined;
  const changed = changedRows(
    rows,
    column,
    steps.slice(last + 1).map(([, step]) => step),
  );
  return changed && { column, changed };
}

/**
 * Given a test on a property, a wider one that indexes can answer: `true` where the property is
 * itself indexed, and undefined where no index helps.
 */
export function seekSql(
  rows: Rows,
  id: string,
  test: (value: string) => string,
): string | undefined {
  const index = indexBeneath(rows, id);
  return (
    index && (index.changed.length > 0 ? anyOf([test(index.column), ...index.changed]) : 'true')
  );
}

/** The same for a join, which reads the changed rows again for each object that it starts from. */
export function joinSeekSql(rows: Rows, id: string, other: string): string | undefined {
  const { changed = [] } = indexBeneath(rows, id) ?? {};
  const beyondFew = `SELECT 1 FROM ${rows.table} ${rows.alias} WHERE ${anyOf(changed)} LIMIT 1 OFFSET ${FEW_ROWS}`;
  if (changed.length > 0 && rows.store.number(beyondFew)) return undefined;
  return seekSql(rows, id, (value) => `${value} = ${other}`);
}
