import { SallyportError } from '../../contract/errors.ts';
import type { Cell } from '../../contract/json.ts';
import type { Query, Row } from '../../contract/knowledge/query.ts';
import type { Provenance } from '../../contract/labels.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { isGrouped } from '../../formats/query-wording.ts';
import { toCell } from '../ontology/expression.ts';
import { type ObjectType, sourcesOf } from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import type { Value } from '../reading/content.ts';
import { Joins } from './joins.ts';
import type { OutputColumn, Plan } from './plan.ts';
import { planGroups } from './plan-groups.ts';
import { planObjects } from './plan-objects.ts';
import { compileWhere } from './where.ts';

/** A double holds this many digits of any decimal. The rest of a sum's digits are noise. */
const EXACT_DIGITS = 15;

export function provenanceOf(types: ObjectType[], columns: Record<string, number[]>): Provenance {
  return {
    kind: 'rows',
    sources: [...new Set(types.flatMap(sourcesOf))],
    types: [...new Set(types.map(({ name }) => name))],
    columns,
  };
}

/** Checks every name and type in a query, and reads no rows. */
export function planQuery(
  scope: Scope,
  query: Query,
  nowMs: number,
): Plan & { provenance: Provenance } {
  const joins = new Joins(scope);
  const root = joins.start(scope.type(query.type));
  const where = compileWhere(joins, root, query.where ?? [], nowMs);
  const plan = (isGrouped(query) ? planGroups : planObjects)({ query, joins, root, where, nowMs });
  const columns = Object.fromEntries(plan.columns.map(({ name, fields }) => [name, fields]));
  if (Object.keys(columns).length < plan.columns.length) {
    throw new SallyportError(
      'invalid_input',
      'Two columns have the same name. Name one with "as".',
    );
  }
  const types = [...joins.nodes.values()].map(({ type }) => type);
  return { ...plan, provenance: provenanceOf(types, columns) };
}

type Form = Pick<OutputColumn, 'form' | 'type'>;

export function outputValue(value: Value, { form }: Form): Value {
  const isNoisy = form === 'calculated' && typeof value === 'number' && !Number.isInteger(value);
  return isNoisy ? Number(value.toPrecision(EXACT_DIGITS)) : value;
}

export function outputCell(value: Value, column: Form): Cell {
  return column.form === 'masked' ? value : toCell(outputValue(value, column), column.type);
}

export function pageSql(plan: Plan, limit: number | undefined, offset = 0): string {
  return `${plan.sql} LIMIT ${limit ?? -1} OFFSET ${offset}`;
}

function assertFits(page: Value[][]): void {
  let chars = 0;
  for (const row of page)
    for (const value of row) chars += typeof value === 'string' ? value.length : 8;
  if (chars <= KNOWLEDGE_LIMITS.answerChars) return;
  throw new SallyportError(
    'too_large',
    'The answer is too large. Lower "limit", select fewer properties, or export it.',
  );
}

export function runQuery(scope: Scope, query: Query, nowMs: number) {
  const plan = planQuery(scope, query, nowMs);
  const { limit = KNOWLEDGE_LIMITS.defaultRows, offset = 0 } = query;
  const page = scope.store.arrays<Value[]>(pageSql(plan, limit, offset));
  assertFits(page);
  // Copying is much faster than building each row, and keeps a column named __proto__ a column.
  const blank: Row = Object.fromEntries(plan.columns.map(({ name }) => [name, null]));
  const rows = page.map((values) => {
    const row = { ...blank };
    plan.columns.forEach(
      (column, at) => (row[column.name] = outputCell(values[at] ?? null, column)),
    );
    return row;
  });
  const isLastPage = page.length < limit && (page.length > 0 || offset === 0);
  const carried = plan.carriesTotal ? page[0]?.at(-1) : undefined;
  const total = isLastPage ? offset + page.length : Number(carried ?? plan.total());
  const columns = plan.columns.map(({ name, type }) => ({ name, type }));
  return { result: { rows, total, columns }, provenance: { rows: plan.provenance } };
}
