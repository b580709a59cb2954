import { z } from 'zod';
import { cell } from '../json.ts';
import { KNOWLEDGE_LIMITS } from '../limits.ts';
import { count, plainName } from '../names.ts';
import { offset, typeName } from './ontology.ts';
import { columnType } from './reading.ts';

export const formula = z
  .string()
  .min(1)
  .max(KNOWLEDGE_LIMITS.formulaChars)
  .describe('A property, Link.Property, or arithmetic such as Price * [Units sold]');

const period = z.enum(['day', 'week', 'month', 'quarter', 'year']);
export type Period = z.infer<typeof period>;

export const comparison = z.strictObject({
  property: formula,
  op: z.enum([
    'eq',
    'ne',
    'lt',
    'lte',
    'gt',
    'gte',
    'in',
    'not_in',
    'contains',
    'starts_with',
    'ends_with',
    'is_empty',
    'not_empty',
  ]),
  value: cell.optional(),
  values: z.array(cell).max(KNOWLEDGE_LIMITS.listValues).optional().describe('For in and not_in'),
  other: formula.optional().describe('Compare with another property, in place of value'),
  relative: z
    .strictObject({ amount: z.int().min(-5000).max(5000), unit: period })
    .optional()
    .describe('Compare with a date counted from today, in place of value; -30 day is 30 days ago'),
});
export type Comparison = z.infer<typeof comparison>;

function listOf<Item extends z.ZodType>(item: Item) {
  return z.array(item).max(KNOWLEDGE_LIMITS.conditions);
}

const anyComparison = z.strictObject({ any: listOf(comparison).min(1) });
/** Conditions on an object's own values. All must hold. */
export const ownFilter = listOf(z.union([comparison, anyComparison]));

const linked = z.strictObject({
  link: formula.describe('A link, or Link.Link'),
  has: z.enum(['some', 'none']),
  where: ownFilter.optional(),
});

const condition = z.union([
  comparison,
  linked,
  z.strictObject({ any: listOf(z.union([comparison, linked])).min(1) }),
]);
export type QueryCondition = z.infer<typeof condition>;

const as = plainName.optional().describe('The name of the column in the answer');

const aggregate = z.strictObject({
  fn: z.enum(['count', 'count_distinct', 'sum', 'avg', 'min', 'max']),
  property: formula.optional().describe('Leave out to count objects; a link counts linked objects'),
  as,
});
export type Aggregate = z.infer<typeof aggregate>;

/** It does not nest without bound, so a grammar or a form can cover all of it. */
export const query = z.strictObject({
  type: typeName,
  select: z
    .array(z.union([formula, z.strictObject({ property: formula, as })]))
    .max(KNOWLEDGE_LIMITS.propertiesPerType)
    .optional(),
  where: listOf(condition).optional().describe('All must hold'),
  groupBy: listOf(
    z.union([formula, z.strictObject({ property: formula, by: period.optional(), as })]),
  ).optional(),
  aggregate: listOf(aggregate).optional(),
  having: ownFilter.optional().describe('Conditions on the columns of a grouped answer'),
  sort: listOf(
    z.strictObject({ by: formula, direction: z.enum(['asc', 'desc']).optional() }),
  ).optional(),
  limit: z.int().min(0).max(KNOWLEDGE_LIMITS.pageRows).optional(),
  offset,
});
export type Query = z.infer<typeof query>;

export const row = z.record(z.string(), cell);
export type Row = z.infer<typeof row>;

export const queryAnswer = z.strictObject({
  rows: z.array(row),
  total: count,
  columns: z.array(z.strictObject({ name: z.string(), type: columnType })),
});
export type QueryAnswer = z.infer<typeof queryAnswer>;
