import type { Cell } from '../../gateway/contract/json.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Aggregate, Comparison, Query } from '../../gateway/contract/knowledge/query.ts';
import { literal, oneOf, type Syntax } from '../engine/syntax.ts';
import type { Measure, Ordering } from './cues.ts';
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
const ORDERINGS: [Ordering, Comparison['op']][] = [
  ['above', 'gt'],
  ['below', 'lt'],
  ['at least', 'gte'],
  ['at most', 'lte'],
];
const CONDITIONS = 3;
/** Any property can follow `by`, so it is where a small model goes when it is lost. */
const GROUPING_COST = 1.5;

const isNumeric = ({ type }: Property) => type === 'integer' || type === 'number';
const isOrdered = ({ type }: Property) => type !== 'text' && type !== 'boolean';
const isYearOrMonth = (span: string) => /^\d{4}(-\d\d)?$/.test(span);
const isVisible = ({ visibility }: Property) => (visibility ?? 'visible') === 'visible';

/** The filter already says what this property's value is, so there is nothing to ask about it. */
function isFixed(name: string, where: Comparison[] = []): boolean {
  return where.some(({ property, op }) => property === name && op === 'eq');
}

/** Any typed words. Those that the column is known to hold are sent as the data spells them. */
function textOf<Value>(
  { spans, values, implied }: Vocabulary,
  property: Property,
  next: (value: string) => Syntax<Value>,
): Syntax<Value> {
  const held = values.filter((one) => implied.has(property) && one.property === property.name);
  const others = spans.filter((span) => !held.some((one) => one.span === span));
  return [
    ...oneOf(
      held.map(({ span, value }) => [span, value] as const),
      next,
    ),
    ...copied(others, next),
  ];
}

/** A value of the property's type, copied from the person's message. */
function valueOf<Value>(
  words: Vocabulary,
  property: Property,
  next: (value: Cell) => Syntax<Value>,
): Syntax<Value> {
  const { spans } = words;
  if (property.type === 'text') return textOf(words, property, next);
  if (property.type === 'boolean') return oneOf(Object.entries({ true: true, false: false }), next);
  if (isNumeric(property)) {
    // "1,000" means two different numbers, so it is not offered as either.
    const numbers = spans.filter((span) => /^-?\d+(\.\d+)?$/.test(span));
    return copied(numbers, (span) => next(Number(span)));
  }
  return copied(
    spans.filter((span) => /^\d{4}-\d\d-\d\d$/.test(span)),
    next,
  );
}

function comparison<Value>(
  words: Vocabulary,
  properties: Property[],
  next: (comparison: Comparison) => Syntax<Value>,
): Syntax<Value> {
  return named(words, properties, (subject) => {
    const property = subject.name;
    const against = (op: Comparison['op']) =>
      valueOf(words, subject, (value) => next({ property, op, value }));
    const others = properties.filter(
      (other) => other !== subject && isNumeric(subject) && isNumeric(other),
    );
    const years = subject.type.startsWith('date') ? words.spans.filter(isYearOrMonth) : [];
    const ordered = (isOrdered(subject) ? ORDERINGS : []).flatMap(([word, op]) =>
      literal(
        ` ${word}`,
        () => [
          ...against(op),
          ...named(words, others, (other) => next({ property, op, other: other.name })),
        ],
        words.cues.ordering(word),
      ),
    );
    return [
      ...literal(' is', () => [
        ...costing(isNumeric(subject) ? words.cues.ordering() : 0, against('eq')),
        ...literal(' not', () => against('ne')),
        ...literal(' empty', () => next({ property, op: 'is_empty' })),
        ...ordered,
      ]),
      ...oneOf(
        years.map((year) => [`in ${year}`, year] as const),
        (value) => next({ property, op: 'starts_with', value }),
      ),
      ...(subject.type === 'text' ? literal(' contains', () => against('contains')) : []),
    ];
  });
}

/** Nothing, or `where A is x and B is above y`. */
export function filter<Value>(
  words: Vocabulary,
  type: TypeShape,
  next: (filter: { where?: Comparison[] }) => Syntax<Value>,
  where: Comparison[] = [],
): Syntax<Value> {
  const done = next(where.length > 0 ? { where } : {});
  if (where.length === CONDITIONS) return done;
  const more = literal(where.length > 0 ? ' and' : ' where', () =>
    comparison(
      words,
      type.properties.filter((one) => isVisible(one) && !isFixed(one.name, where)),
      (added) => filter(words, type, next, [...where, added]),
    ),
  );
  return [...done, ...more];
}

/** `count Type` or `total Property of Type`, with any filter: a query that gives one number. */
export function measure<Value>(
  words: Vocabulary,
  space: '' | ' ',
  next: (query: Query, type: TypeShape, column: string) => Syntax<Value>,
): Syntax<Value> {
  const counting = literal(
    `${space}count`,
    () =>
      named(words, words.types, (type) =>
        filter(words, type, (where) =>
          next(
            { type: type.name, ...where, aggregate: [{ fn: 'count', as: 'count' }] },
            type,
            'count',
          ),
        ),
      ),
    words.cues.measure('count'),
  );
  const calculating = FUNCTIONS.flatMap(([word, fn]) => {
    const fits = fn === 'sum' || fn === 'avg' ? isNumeric : isOrdered;
    const calculate = (type: TypeShape, { name: property }: Property) =>
      filter(words, type, (where) =>
        next({ type: type.name, ...where, aggregate: [{ fn, property, as: word }] }, type, word),
      );
    return literal(
      space + word,
      () => propertyOfType(words, calculate, (property) => fits(property) && isVisible(property)),
      words.cues.measure(word),
    );
  });
  return [...counting, ...calculating];
}

/** Nothing, or `by Property`, with the largest group first. */
export function grouped<Value>(
  words: Vocabulary,
  query: Query,
  type: TypeShape,
  column: string,
  done: (query: Query) => Syntax<Value>,
): Syntax<Value> {
  const sort = [{ by: column, direction: 'desc' as const }];
  const groups = () =>
    named(words, type.properties.filter(isVisible), ({ name }) =>
      done({ ...query, groupBy: [name], sort }),
    );
  return [...done(query), ...literal(' by', groups, GROUPING_COST)];
}

export function querySyntax<Value>(
  words: Vocabulary,
  done: (query: Query) => Syntax<Value>,
): Syntax<Value> {
  const measuring = measure(words, '', (...measured) => grouped(words, ...measured, done));
  const sortable = (query: Query, type: TypeShape) => [
    ...done(query),
    ...literal(' with', () =>
      oneOf(Object.entries({ highest: 'desc', lowest: 'asc' } as const), (direction) =>
        named(words, type.properties.filter(isVisible).filter(isOrdered), ({ name }) =>
          done({
            ...query,
            where: [...(query.where ?? []), { property: name, op: 'not_empty' }],
            sort: [{ by: name, direction }],
            limit: 1,
          }),
        ),
      ),
    ),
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
