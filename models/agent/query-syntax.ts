import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Aggregate, Comparison, Query } from '../../gateway/contract/knowledge/query.ts';
import { literal, type Syntax } from '../engine/syntax.ts';
import type { Measure } from './cues.ts';
import {
  filter,
  isFixed,
  isNumeric,
  isOrdered,
  isVisible,
  linkedProperty,
  measuringCost,
} from './filter-syntax.ts';
import {
  copied,
  costing,
  named,
  propertyOfType,
  type Property,
  type Vocabulary,
} from './vocabulary.ts';

const FUNCTIONS: [Measure, Aggregate['fn']][] = [
  ['total', 'sum'],
  ['average', 'avg'],
  ['highest', 'max'],
  ['lowest', 'min'],
];
const DIRECTIONS = [
  ['highest', 'desc'],
  ['lowest', 'asc'],
] as const;
/** Any property can follow `by`, so it is where a small model goes when it is lost. */
const GROUPING_COST = 1.5;
const IGNORED_CUE_COST = 5;

/** `count Type` or `total Property of Type`, with any filter: a query that gives one number. */
export function measure<Value>(
  words: Vocabulary,
  space: '' | ' ',
  next: (query: Query, type: TypeShape, column: string) => Syntax<Value>,
): Syntax<Value> {
  const { cues } = words;
  const of = (type: TypeShape, measured: Aggregate & { as: string }) =>
    filter(words, type, (where) =>
      next({ type: type.name, ...where, aggregate: [measured] }, type, measured.as),
    );
  const rows = () => named(words, words.types, (type) => of(type, { fn: 'count', as: 'count' }));
  const values = () =>
    propertyOfType(
      words,
      (type, { name }) => of(type, { fn: 'count_distinct', property: name, as: 'count' }),
      isVisible,
    );
  const counting = literal(
    `${space}count`,
    () => [
      ...costing(cues.has('different') ? IGNORED_CUE_COST : 0, rows()),
      ...literal(' different', values, cues.feature('different')),
    ],
    cues.measure('count'),
  );
  const calculating = FUNCTIONS.flatMap(([word, fn]) => {
    const fits = fn === 'sum' || fn === 'avg' ? isNumeric : isOrdered;
    const calculate = (type: TypeShape, property: Property) =>
      costing(measuringCost(property), of(type, { fn, property: property.name, as: word }));
    return literal(
      space + word,
      () => propertyOfType(words, calculate, (property) => fits(property) && isVisible(property)),
      cues.measure(word),
    );
  });
  return [...counting, ...calculating];
}

/** Nothing, or `by Property`, with the largest group first unless the least is asked for. */
export function grouped<Value>(
  words: Vocabulary,
  query: Query,
  type: TypeShape,
  column: string,
  done: (query: Query) => Syntax<Value>,
): Syntax<Value> {
  const { cues } = words;
  const sort: Query['sort'] = [{ by: column, direction: cues.leastFirst ? 'asc' : 'desc' }];
  const open = type.properties.filter(
    (one) =>
      isVisible(one) &&
      !isFixed(one.name, query.where as Comparison[] | undefined) &&
      one.name !== query.aggregate?.[0]?.property,
  );
  const by = (name: string) => done({ ...query, groupBy: [name], sort });
  const groups = () => [
    ...named(words, open, ({ name }) => by(name)),
    ...linkedProperty(words, type, (_, { name }, own) => by(own(name))),
  ];
  return [...done(query), ...literal(' by', groups, GROUPING_COST + cues.feature('group'))];
}

/** What a query loses if "the largest" or "per" was written, and it has no part for that. */
function ignoredCost({ cues }: Vocabulary, { sort, groupBy, aggregate = [] }: Query): number {
  const ranks = sort || aggregate.some(({ fn }) => fn === 'min' || fn === 'max');
  const ignored = [cues.wantsExtreme && !ranks, cues.wantsGroups && !groupBy];
  return IGNORED_CUE_COST * ignored.filter(Boolean).length;
}

export function querySyntax<Value>(
  words: Vocabulary,
  finish: (query: Query) => Syntax<Value>,
): Syntax<Value> {
  const done = (query: Query) => costing(ignoredCost(words, query), finish(query));
  const measuring = measure(words, '', (...measured) => grouped(words, ...measured, done));
  const ranked = (query: Query, type: TypeShape, limit: number) =>
    DIRECTIONS.flatMap(([word, direction]) => {
      const by = (property: Property) =>
        costing(
          measuringCost(property),
          done({
            ...query,
            where: [...(query.where ?? []), { property: property.name, op: 'not_empty' }],
            sort: [{ by: property.name, direction }],
            limit,
          }),
        );
      const columns = type.properties.filter(isVisible).filter(isOrdered);
      return literal(` ${word}`, () => named(words, columns, by), words.cues.extreme(word));
    });
  const counts = words.spans.filter((span) => /^[1-9]\d?$/.test(span));
  const sortable = (query: Query, type: TypeShape) => [
    ...done(query),
    ...literal(' with', () => [
      ...ranked(query, type, 1),
      ...copied(counts, (count) => ranked(query, type, Number(count))),
    ]),
  ];
  const showing = [
    ...literal('show', () =>
      named(words, words.types, (type) =>
        filter(words, type, (where) => sortable({ type: type.name, ...where }, type)),
      ),
    ),
    ...literal('show', () =>
      propertyOfType(words, (type, { name }) =>
        filter(words, type, (where) =>
          isFixed(name, where.where)
            ? []
            : sortable({ type: type.name, select: [name], ...where }, type),
        ),
      ),
    ),
  ];
  return [...measuring, ...costing(words.cues.measure('show'), showing)];
}
