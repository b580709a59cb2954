import type { Comparison, QueryCondition } from '../../contract/knowledge/query.ts';
import { type Expression, expressionSql } from '../ontology/expression.ts';
import type { Hop } from '../ontology/links.ts';
import { allFilled, allOf, anyOf } from '../ontology/sql.ts';
import { valueSql } from '../ontology/value-sql.ts';
import { filterExpression } from './comparison.ts';
import {
  canSeek,
  type Joins,
  joinedSql,
  linkSql,
  type Node,
  nodeValueSql,
  withAncestors,
} from './joins.ts';
import { isOnePassQuicker } from './one-pass.ts';
import { seekSql } from './seek.ts';

/** A test, and the nodes that must be joined for it. */
export interface Where {
  sql: string;
  nodes: Node[];
}

function combine(join: (parts: string[]) => string, parts: Where[]): Where {
  return { sql: join(parts.map(({ sql }) => sql)), nodes: parts.flatMap(({ nodes }) => nodes) };
}

function hasSomeSql(
  joins: Joins,
  near: Node,
  hops: Hop[],
  atEnd: (far: Node) => Where,
  asksAll = false,
): string {
  const [hop, ...further] = hops;
  if (!hop) throw new Error('A path of links cannot be empty.');
  const far = joins.start(joins.farType(hop));
  const test =
    further.length > 0 ? { sql: hasSomeSql(joins, far, further, atEnd), nodes: [] } : atEnd(far);
  const isPlain = further.length === 0 && test.nodes.every((node) => node === far);
  if (canSeek(hop, far) && !(asksAll && isPlain && isOnePassQuicker(near, far, test.sql))) {
    return `EXISTS (SELECT 1 ${joinedSql(far, test.nodes, [linkSql(near, hop, far), test.sql])})`;
  }
  // With no index, as on a branch, one pass collects the far values in place of a scan for each.
  const values = hop.far.properties.map((id) => valueSql(far, id));
  const own = hop.near.properties.map((id) => nodeValueSql(near, id));
  const found = `SELECT ${values.join()} ${joinedSql(far, test.nodes, [allFilled(values), test.sql])}`;
  return allOf([allFilled(own), `(${own.join()}) IN (${found})`]);
}

const NEED_A_VALUE = [
  'eq',
  'lt',
  'lte',
  'gt',
  'gte',
  'in',
  'contains',
  'starts_with',
  'ends_with',
  'not_empty',
];

/** SQLite does not see by itself that LIKE, or a test on a corrected value, needs its object. */
function markRequired(
  joins: Joins,
  start: Node,
  { property, op, value, values = [] }: Comparison,
): void {
  const allowsEmpty = [value, ...values].some((each) => each === null || each === '');
  const found = NEED_A_VALUE.includes(op) && !allowsEmpty && joins.findProperty(start, property);
  if (found) for (const node of withAncestors([found.node])) node.isRequired = true;
}

function lookUpSql(
  joins: Joins,
  start: Node,
  { property, op, other }: Comparison,
  test: Expression,
): string {
  const found = (op === 'eq' || op === 'in') && !other && joins.findProperty(start, property);
  const on = (value: string) => expressionSql(test, () => value);
  return (found && seekSql(found.node, found.property.id, on)) || 'true';
}

export function compileWhere(
  joins: Joins,
  node: Node,
  conditions: QueryCondition[],
  nowMs: number,
  isNested = false,
): Where {
  function compile(condition: QueryCondition): Where {
    if ('any' in condition) return combine(anyOf, condition.any.map(compile));
    if ('op' in condition) {
      const expression = filterExpression([condition], joins.names(node), nowMs);
      const sql = allOf([joins.sql(expression), lookUpSql(joins, node, condition, expression)]);
      return { sql, nodes: joins.nodesIn(expression) };
    }
    const hops = joins.findHops(node, condition.link);
    if (hops instanceof Error) throw hops;
    const { where = [] } = condition;
    // With no other condition to narrow them, it is put to every object.
    const isAlone = !isNested && conditions.length === 1;
    const isFiltered = where.length > 0 && where.every((each) => 'op' in each);
    const atEnd = (far: Node) => compileWhere(joins, far, where, nowMs, true);
    const some = hasSomeSql(joins, node, hops, atEnd, isAlone && isFiltered);
    return { sql: condition.has === 'some' ? some : `NOT ${some}`, nodes: [] };
  }
  for (const condition of conditions) if ('op' in condition) markRequired(joins, node, condition);
  return combine(allOf, conditions.map(compile));
}
