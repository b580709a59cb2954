import { referencesIn } from '../ontology/expression.ts';
import type { Property } from '../ontology/model.ts';
import { withoutNoise } from '../ontology/noise.ts';
import { countObjects } from '../ontology/value-sql.ts';
import { rowNumberSql } from '../store/layout.ts';
import { parseFormula } from './formula.ts';
import { isSoughtBackwards, joinedSql, type Node, nodeValueSql, withAncestors } from './joins.ts';
import { orderSql, type OutputColumn, type Plan, type Start } from './plan.ts';

interface Selected extends OutputColumn {
  sql: string;
  nodes: Node[];
}

function selectProperty(
  { joins }: Start,
  node: Node,
  { id, type }: Property,
  name: string,
): Selected {
  const isMasked = joins.scope.access(node.type, id) === 'masked';
  return {
    name,
    type,
    fields: joins.scope.fields(node.type, id),
    form: isMasked ? 'masked' : isDerived(node, id) ? 'calculated' : 'stored',
    sql: isMasked ? rowNumberSql(node.type, node.alias) : nodeValueSql(node, id),
    nodes: [node],
  };
}

function isDerived(node: Node, id: string): boolean {
  return 'formula' in (node.type.properties[id]?.origin ?? {});
}

function selectFormula(start: Start, text: string, name: string): Selected {
  const { joins, root } = start;
  const found = joins.findProperty(root, text);
  if (found) return selectProperty(start, found.node, found.property, name);
  const { expression, type } = withoutNoise(parseFormula(text, joins.names(root)));
  const [fields, nodes] = [joins.fieldsIn(expression), joins.nodesIn(expression)];
  return { name, type, fields, form: 'calculated', sql: joins.sql(expression), nodes };
}

function selection(start: Start): Selected[] {
  const { query, joins, root } = start;
  if (!query.select?.length) {
    return joins.scope
      .properties(root.type)
      .map((each) => selectProperty(start, root, each, each.name));
  }
  return query.select.map((item) =>
    typeof item === 'string'
      ? selectFormula(start, item, item)
      : selectFormula(start, item.property, item.as ?? item.property),
  );
}

function sortKeys({ query, joins, root }: Start) {
  return (query.sort ?? []).flatMap(({ by, direction }) => {
    const text = query.select?.find((item) => typeof item !== 'string' && item.as === by);
    const { expression } = parseFormula(
      typeof text === 'object' ? text.property : by,
      joins.names(root),
    );
    // SQLite would take a bare number for the position of a column.
    if (referencesIn(expression).length === 0) return [];
    return { sql: orderSql(joins.sql(expression), direction), nodes: joins.nodesIn(expression) };
  });
}

/** One row for each object, or for each linked object where a column follows a link to many. */
export function planObjects(start: Start): Plan {
  const { joins, root, where } = start;
  const { store } = joins.scope;
  const columns = selection(start);
  const sorts = sortKeys(start);
  const shown = withAncestors([root, ...[...columns, ...sorts].flatMap(({ nodes }) => nodes)]);
  const multiplying = [...shown].filter(({ via }) => !via?.toOne);
  const identity = multiplying.map(({ alias }) => `${alias}.r`).join();
  // A filter that follows a link to many must not repeat the rows that it lets through.
  const repeats = [...withAncestors(where.nodes)].some(
    (node) => !shown.has(node) && !node.via?.toOne,
  );
  const once = repeats ? `GROUP BY ${identity}` : '';
  // To save a sort, SQLite would scan every object rather than seek through a corrected link.
  const seeks = [...withAncestors(where.nodes)].some(isSoughtBackwards);
  const order = [...sorts.map(({ sql }) => sql), seeks ? `+${identity}` : identity].join();
  const values = columns.map(({ sql }) => sql).join() || 'NULL';
  return {
    columns,
    sql: `SELECT ${values} ${joinedSql(root, [...shown, ...where.nodes], [where.sql])} ${once} ORDER BY ${order}`,
    carriesTotal: false,
    total() {
      if (where.sql === 'true' && multiplying.length === 1) return countObjects(store, root.type);
      const from = joinedSql(root, [...multiplying, ...where.nodes], [where.sql]);
      return store.number(
        repeats ? `SELECT count(*) FROM (SELECT 1 ${from} ${once})` : `SELECT count(*) ${from}`,
      );
    },
  };
}
