import { SallyportError } from '../../contract/errors.ts';
import type { Aggregate } from '../../contract/knowledge/query.ts';
import { columnName, spelledOut } from '../../formats/query-wording.ts';
import { isNumeric } from '../ontology/convert.ts';
import { call, type Expression, expressionSql, type Reference } from '../ontology/expression.ts';
import { withoutNoise } from '../ontology/noise.ts';
import { onRedactedText } from '../ontology/redaction.ts';
import { unknownName } from '../ontology/scope.ts';
import { anyOf, isColumn } from '../ontology/sql.ts';
import { filterExpression } from './comparison.ts';
import { applyFunction, type Names, parseFormula } from './formula.ts';
import { joinedSql, type Node, withAncestors } from './joins.ts';
import { orderSql, type OutputColumn, type Plan, type Start } from './plan.ts';

interface Part extends OutputColumn {
  /** Its name in the SQL. */
  id: string;
  /** The formula, as it was written. */
  text: string | undefined;
  sql: string;
  nodes: Node[];
}

interface Measure extends Part {
  fn: Aggregate['fn'];
  /** It counts objects, and its value is their row number. */
  countsObjects: boolean;
}

function groupKeys({ query, joins, root }: Start): Part[] {
  const grouped = (query.groupBy ?? []).map(spelledOut);
  // Beside an aggregate, a selected property can only mean "for each of these".
  const selected = (query.select ?? [])
    .map(spelledOut)
    .filter(({ property }) => grouped.every((key) => key.property !== property));
  return [...grouped, ...selected].map(({ property, by, as }, index) => {
    const value = parseFormula(property, joins.names(root));
    const { expression, type } = by ? applyFunction(by, [value]) : withoutNoise(value);
    return {
      id: `g${index}`,
      name: columnName({ property, by, as }),
      text: property,
      type,
      fields: joins.fieldsIn(expression),
      form: 'call' in expression ? 'calculated' : 'stored',
      sql: joins.sql(expression),
      nodes: joins.nodesIn(expression),
    };
  });
}

function countedObject({ joins, root }: Start, { fn, property }: Aggregate): Node | undefined {
  if (property === undefined) {
    if (fn === 'count') return root;
    throw new SallyportError('invalid_input', `The aggregate ${fn} needs a "property".`);
  }
  if (fn !== 'count' && fn !== 'count_distinct') return undefined;
  if (joins.findProperty(root, property)) return undefined;
  const hops = joins.findHops(root, property);
  return hops instanceof Error ? undefined : joins.follow(root, hops);
}

/** Where none of the objects is there, a formula has no value, whatever defaults it holds. */
function measuredSql({ joins, root }: Start, expression: Expression, nodes: Node[]): string {
  const sql = joins.sql(expression);
  if (isColumn(sql) || nodes.includes(root)) return sql;
  return `iif(${anyOf(nodes.map(({ alias }) => `${alias}.r IS NOT NULL`))}, ${sql}, NULL)`;
}

function measure(start: Start, aggregate: Aggregate, index: number): Measure {
  const { joins, root } = start;
  const { fn, property: text } = aggregate;
  const common = { id: `m${index}`, name: columnName(aggregate), text, fn };
  const object = countedObject(start, aggregate);
  if (object) {
    const value = { sql: `${object.alias}.r`, nodes: [object], fields: [] };
    return { ...common, ...value, type: 'integer', form: 'stored', countsObjects: true };
  }
  const parsed = parseFormula(text ?? '', joins.names(root));
  const { expression, type } = fn === 'sum' || fn === 'avg' ? parsed : withoutNoise(parsed);
  if ((fn === 'sum' || fn === 'avg') && !isNumeric(type) && type !== 'boolean') {
    throw new SallyportError(
      'invalid_input',
      `${fn} needs a number, and ${text} is ${type}. Retype it first.`,
    );
  }
  const used = joins.nodesIn(expression);
  const nodes = used.length > 0 ? used : [root];
  const sumType = type === 'number' ? type : 'integer';
  const types = {
    count: 'integer',
    count_distinct: 'integer',
    sum: sumType,
    avg: 'number',
    min: type,
    max: type,
  } as const;
  const isStored = (fn === 'min' || fn === 'max') && !('call' in expression);
  return {
    ...common,
    type: types[fn],
    fields: joins.fieldsIn(expression),
    form: isStored ? 'stored' : 'calculated',
    sql: measuredSql(start, expression, nodes),
    nodes,
    countsObjects: false,
  };
}

/** Whether the joined rows hold each of the measure's objects once. */
function occursOnce(own: Node[], joined: Set<Node>): boolean {
  const fixed = new Set(own);
  // With several objects, one may be missing and so say nothing about its parent.
  for (let via = own.length === 1 ? own[0]?.via : undefined; via?.fromOne; via = via.parent.via) {
    fixed.add(via.parent);
  }
  for (const node of joined) if (node.via?.toOne && fixed.has(node.via.parent)) fixed.add(node);
  return fixed.size === joined.size;
}

function functionSql(
  { fn, countsObjects, nodes }: Measure,
  value: string,
  isOnce: boolean,
): string {
  if (!countsObjects)
    return fn === 'count_distinct' ? `count(DISTINCT ${value})` : `${fn}(${value})`;
  if (!isOnce) return `count(DISTINCT ${value})`;
  return nodes[0]?.via ? `count(${value})` : 'count(*)';
}

/** Measures that one pass can work out. With `distinct`, it first reduces rows to those objects. */
interface Pass {
  distinct: Node[];
  measures: Map<Measure, boolean>;
}

/** Each measure joins only what it needs, so that one's links never multiply another's rows. */
function passesFor(measures: Measure[], shared: Node[]): Pass[] {
  const passes = new Map<string, Pass>();
  for (const each of measures) {
    const joined = withAncestors([...shared, ...each.nodes]);
    const isOnce = occursOnce(each.nodes, joined);
    const mindsRepeats = !each.countsObjects && ['count', 'sum', 'avg'].includes(each.fn);
    const distinct = mindsRepeats && !isOnce ? each.nodes : [];
    const multiplying = [...joined].filter(({ via }) => via && !via.toOne);
    const key = [multiplying, distinct]
      .map((list) => list.map(({ alias }) => alias).sort())
      .join('/');
    const pass = passes.get(key) ?? { distinct, measures: new Map<Measure, boolean>() };
    passes.set(key, pass);
    pass.measures.set(each, isOnce);
  }
  return [...passes.values()];
}

function groupBySql(keys: Part[]): string {
  return keys.length > 0 ? `GROUP BY ${keys.map(({ id }) => id).join()}` : '';
}

function passSql({ root, where }: Start, keys: Part[], measures: Measure[], pass: Pass): string {
  const own = [...pass.measures.keys()];
  const nodes = [...where.nodes, ...[...keys, ...own].flatMap((part) => part.nodes)];
  const from = joinedSql(root, nodes, [where.sql]);
  const isReduced = pass.distinct.length > 0;
  const results = measures.map((each) => {
    const isOnce = pass.measures.get(each);
    if (isOnce === undefined) return `NULL AS ${each.id}`;
    return `${functionSql(each, isReduced ? `v${each.id}` : each.sql, isOnce)} AS ${each.id}`;
  });
  const groups = keys.map(({ sql, id }) => `${sql} AS ${id}`);
  if (!isReduced) return `SELECT ${[...groups, ...results].join()} ${from} ${groupBySql(keys)}`;
  const objects = pass.distinct.map(({ alias }) => `${alias}.r AS r${alias}`);
  const values = own.map(({ sql, id }) => `${sql} AS v${id}`);
  return `SELECT ${[...keys.map(({ id }) => id), ...results].join()}
    FROM (SELECT DISTINCT ${[...objects, ...groups, ...values].join()} ${from}) ${groupBySql(keys)}`;
}

function groupsSql(start: Start, keys: Part[], measures: Measure[]): string {
  const shared = [start.root, ...start.where.nodes, ...keys.flatMap(({ nodes }) => nodes)];
  const passes = passesFor(measures, shared).map((pass) => passSql(start, keys, measures, pass));
  if (passes.length === 1) return passes.join();
  const columns = [...keys.map(({ id }) => id), ...measures.map(({ id }) => `max(${id}) AS ${id}`)];
  return `SELECT ${columns.join()} FROM (${passes.join(' UNION ALL ')}) ${groupBySql(keys)}`;
}

/** A column goes by its name, or by its formula where only one column has that formula. */
function outputNames(parts: Part[]): Names {
  return {
    find(name) {
      const [only, second] = parts.filter(({ text }) => text === name);
      const part = parts.find((each) => each.name === name) ?? (second ? undefined : only);
      return part && { expression: { property: part.id, type: part.type }, type: part.type };
    },
    unknown: (name) => unknownName('column', name, parts, ' in this grouped answer'),
  };
}

/** `having` must compare a sum as the answer shows it. */
function asShown(names: Names): Names {
  return {
    ...names,
    find(name) {
      const found = names.find(name);
      return found?.type === 'number'
        ? { ...found, expression: call('clean', found.expression) }
        : found;
    },
  };
}

/** One row for each group. An aggregate counts each of its objects once in each group. */
export function planGroups(start: Start): Plan {
  const { query, joins, nowMs } = start;
  const keys = groupKeys(start);
  const aggregates: Aggregate[] = query.aggregate?.length ? query.aggregate : [{ fn: 'count' }];
  const measures = aggregates.map((aggregate, index) => measure(start, aggregate, index));
  const columns = [...keys, ...measures];
  const names = outputNames(columns);
  const fieldsOf = ({ property }: Reference) =>
    columns.find(({ id }) => id === property)?.fields ?? [];
  const outputSql = (expression: Expression) =>
    expressionSql(onRedactedText(joins.scope, expression, fieldsOf), ({ property }) => property);
  const having = outputSql(filterExpression(query.having ?? [], asShown(names), nowMs));
  const from = `FROM (${groupsSql(start, keys, measures)}) WHERE ${having}`;
  const order = [
    ...(query.sort ?? []).map(({ by, direction }) =>
      orderSql(`coalesce(${outputSql(parseFormula(by, names).expression)}, NULL)`, direction),
    ),
    ...keys.map(({ id }) => orderSql(id)),
  ];
  const ordered = order.length > 0 ? `ORDER BY ${order.join()}` : '';
  return {
    columns,
    sql: `SELECT *, count(*) OVER () ${from} ${ordered}`,
    carriesTotal: true,
    total: () => joins.scope.store.number(`SELECT count(*) ${from}`),
  };
}
