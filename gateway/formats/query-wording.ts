import type { Json } from '../contract/json.ts';
import type { Threshold, Watched } from '../contract/knowledge/monitors.ts';
import type { Aggregate, Comparison, Query, QueryCondition } from '../contract/knowledge/query.ts';

/** How to write a value. A text that an agent may get leaves values out. */
export type ShowValue = (value: Json) => string;

/** A form gives a number as the text that was typed. */
export function quoteValue(value: Json): string {
  return typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? value : JSON.stringify(value);
}

export const OPERATOR_WORDS: Record<Comparison['op'], string> = {
  eq: 'is',
  ne: 'is not',
  lt: 'is below',
  lte: 'is at most',
  gt: 'is above',
  gte: 'is at least',
  in: 'is one of',
  not_in: 'is none of',
  contains: 'contains',
  starts_with: 'starts with',
  ends_with: 'ends with',
  is_empty: 'is empty',
  not_empty: 'is not empty',
};

export const AGGREGATE_WORDS: Record<Aggregate['fn'], string> = {
  count: 'count',
  count_distinct: 'distinct count',
  sum: 'sum',
  avg: 'average',
  min: 'lowest',
  max: 'highest',
};

export const TILE_WORDS = {
  table: 'Table',
  number: 'Number',
  bar: 'Bar chart',
  line: 'Line chart',
};

export type Column = Exclude<NonNullable<Query['groupBy']>[number], string>;

export function spelledOut(column: string | Column): Column {
  return typeof column === 'string' ? { property: column } : column;
}

export function isGrouped({ groupBy, aggregate, having }: Query): boolean {
  return [groupBy, aggregate, having].some((list) => list?.length);
}

/** What a column of an answer is called, which is how `having` and `sort` refer to it. */
export function columnName(column: string | Column | Aggregate): string {
  const spelled = typeof column === 'string' ? spelledOut(column) : column;
  const { property, as } = spelled;
  if ('fn' in spelled) return as ?? (property ? `${spelled.fn}_${property}` : spelled.fn);
  return as ?? (spelled.by ? `${spelled.property}_${spelled.by}` : spelled.property);
}

function describeRelative({ amount, unit }: NonNullable<Comparison['relative']>): string {
  if (amount === 0) return 'today';
  const size = Math.abs(amount);
  return `${size} ${unit}${size === 1 ? '' : 's'} ${amount < 0 ? 'ago' : 'from now'}`;
}

function describeCondition(condition: QueryCondition, show: ShowValue): string {
  if ('any' in condition) {
    return `(${condition.any.map((each) => describeCondition(each, show)).join(' or ')})`;
  }
  if ('link' in condition) {
    const { link, has, where } = condition;
    const which = where?.length ? ` (${describeConditions(where, show)})` : '';
    return `it has ${has === 'some' ? 'some' : 'no'} ${link}${which}`;
  }
  const { property, op, value, values, other, relative } = condition;
  const right = [
    value === undefined ? undefined : show(value),
    values?.map(show).join(', '),
    other,
    relative && describeRelative(relative),
  ];
  return [property, OPERATOR_WORDS[op], ...right].filter(Boolean).join(' ');
}

function describeConditions(conditions: QueryCondition[], show: ShowValue): string {
  return conditions.map((each) => describeCondition(each, show)).join(' and ');
}

function withAlias(text: string, as: string | undefined): string {
  return as ? `${text} as ${as}` : text;
}

function describeColumn(column: string | Column): string {
  const { property, by, as } = spelledOut(column);
  return withAlias(by ? `${by} of ${property}` : property, as);
}

function describeAggregate({ fn, property, as }: Aggregate): string {
  return withAlias([AGGREGATE_WORDS[fn], property].filter(Boolean).join(' of '), as);
}

/** All of a query, as one line that a person can check. */
export function describeQuery(query: Query, show: ShowValue = quoteValue): string {
  const { type, select = [], where = [], groupBy = [], aggregate = [], having = [] } = query;
  const sorts = (query.sort ?? []).map(({ by, direction }) =>
    direction === 'desc' ? `${by} descending` : by,
  );
  const clauses = {
    ' where ': describeConditions(where, show),
    ': ': aggregate.map(describeAggregate).join(', '),
    ', by ': groupBy.map(describeColumn).join(', '),
    ', showing ': select.map(describeColumn).join(', '),
    ', keeping those where ': describeConditions(having, show),
    ', sorted by ': sorts.join(', '),
    ', skipping ': query.offset?.toString(),
    ', first ': query.limit?.toString(),
  };
  const given = Object.entries(clauses).filter(([, text]) => text);
  return type + given.map(([lead, text]) => lead + text).join('');
}

export function describeThreshold(query: Query, { op, value }: Threshold): string {
  const [measure = { fn: 'count' as const }] = query.aggregate ?? [];
  const subject = describeAggregate({ ...measure, as: undefined });
  return `${subject} ${OPERATOR_WORDS[op]} ${value}`;
}

export function describeTrigger({ query, threshold }: Watched): string {
  if (!threshold) return `For each ${isGrouped(query) ? 'group' : 'object'} that newly matches`;
  const each = query.groupBy?.length ? ', for each group' : '';
  return `When the ${describeThreshold(query, threshold)}${each}`;
}

export function describeSchedule(everyMinutes: number): string {
  const units = [
    ['day', 24 * 60],
    ['hour', 60],
  ] as const;
  const [unit, size] = units.find(([, size]) => everyMinutes % size === 0) ?? ['minute', 1];
  const amount = everyMinutes / size;
  return `After each change, and every ${amount === 1 ? unit : `${amount} ${unit}s`}`;
}
