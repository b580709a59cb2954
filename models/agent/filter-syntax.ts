import type { Cell } from '../../gateway/contract/json.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Comparison } from '../../gateway/contract/knowledge/query.ts';
import { literal, oneOf, type Syntax } from '../engine/syntax.ts';
import type { Ordering } from './cues.ts';
import { isIdentifier } from './mentions.ts';
import { folded, numberIn } from './spans.ts';
import {
  copied,
  copiedValue,
  costing,
  heldBy,
  named,
  type Property,
  type Vocabulary,
} from './vocabulary.ts';

type Next<Value> = (...added: Comparison[]) => Syntax<Value>;

const ORDERINGS: [Ordering, Comparison['op']][] = [
  ['above', 'gt'],
  ['below', 'lt'],
  ['at least', 'gte'],
  ['at most', 'lte'],
];
const CONDITIONS = 3;
const IGNORED_NOT_COST = 2;
const MEASURED_IDENTIFIER_COST = 3;
const NUMBER_AS_TEXT_COST = 4;
const FAR_COST = 2;
const NOT_AN_IDENTIFIER_COST = 3;
const REUSED_VALUE_COST = 5;
const YEAR_AS_AMOUNT_COST = 12;
const HELD_ELSEWHERE_COST = 6;
const NO_AS_VALUE_COST = 8;

export const isNumeric = ({ type }: Property) => type === 'integer' || type === 'number';
export const isOrdered = ({ type }: Property) => type !== 'text' && type !== 'boolean';
export const isVisible = ({ visibility }: Property) => (visibility ?? 'visible') === 'visible';
const isYearOrMonth = (span: string) => /^\d{4}(-\d\d)?$/.test(span);

const isDate = ({ type }: Property) => type.startsWith('date');

/** The years that a request speaks of as times: "in 2023", and not "over 2023". */
function yearsIn({ typed }: Vocabulary): string[] {
  return (
    typed.match(/(?<=\b(?:in|during|since|before|after|until) )(?:19|20)\d\d(?![-\d])/gi) ?? []
  );
}

/** A year belongs to a date, or to a column of years, before any other number. */
function yearCost(words: Vocabulary, type: TypeShape, { name }: Property, span: string): number {
  const isMeant = /year/i.test(name) || words.spellings.has(folded(name));
  const hasBetter = type.properties.some((one) => isDate(one) || /year/i.test(one.name));
  return !isMeant && hasBetter && yearsIn(words).includes(span) ? YEAR_AS_AMOUNT_COST : 0;
}

/** An identifier is seldom added up, ranked or compared by size. */
export function measuringCost({ name }: Property): number {
  return isIdentifier(name) ? MEASURED_IDENTIFIER_COST : 0;
}

/** The filter already says what this property's value is, so there is nothing to ask about it. */
export function isFixed(name: string, where: Comparison[] = []): boolean {
  return where.some(({ property, op }) => property === name && op === 'eq');
}

/** A value of the property's type, copied from the person's message. */
export function valueOf<Value>(
  words: Vocabulary,
  type: TypeShape,
  property: Property,
  next: (value: Cell) => Syntax<Value>,
): Syntax<Value> {
  const { spans, cues } = words;
  if (property.type === 'text') {
    const takesDigits = isIdentifier(property.name) || words.spellings.has(folded(property.name));
    return copiedValue(words, heldBy(words, type.name, property.name), (value) =>
      costing(takesDigits || /\D/.test(value) ? 0 : NUMBER_AS_TEXT_COST, next(value)),
    );
  }
  if (property.type === 'boolean') return oneOf(Object.entries({ true: true, false: false }), next);
  if (isNumeric(property)) {
    return spans.flatMap((span) => {
      const number = numberIn(span, cues.isEnglish);
      if (number === undefined) return [];
      return costing(
        yearCost(words, type, property, span),
        copied([span], () => next(number)),
      );
    });
  }
  return copied(
    spans.filter((span) => /^\d{4}-\d\d-\d\d$/.test(span)),
    next,
  );
}

function ordered<Value>(words: Vocabulary, type: TypeShape, subject: Property, next: Next<Value>) {
  const property = subject.name;
  const value = (then: (value: Cell) => Syntax<Value>) => valueOf(words, type, subject, then);
  const others = type.properties.filter(
    (other) => other !== subject && isVisible(other) && isNumeric(subject) && isNumeric(other),
  );
  const upTo = (least: Cell) =>
    value((most) =>
      least !== null && most !== null && least < most
        ? next({ property, op: 'gte', value: least }, { property, op: 'lte', value: most })
        : [],
    );
  // After a year is after its last day, and before it is before its first.
  const year = (op: Comparison['op']) =>
    copied(isDate(subject) ? yearsIn(words) : [], (span) =>
      next({ property, op, value: `${span}-${op === 'gt' || op === 'lte' ? '12-31' : '01-01'}` }),
    );
  return [
    ...ORDERINGS.flatMap(([word, op]) =>
      literal(
        ` ${word}`,
        () => [
          ...value((value) => next({ property, op, value })),
          ...year(op),
          ...named(words, others, (other) => next({ property, op, other: other.name })),
        ],
        words.cues.ordering(word),
      ),
    ),
    ...literal(' between', () => value((least) => literal(' and', () => upTo(least)))),
  ];
}

/** The 7 of "order 7" is an identifier, and that of "over 7" equals nothing. */
function misfitCost(
  { mentions, cues, spellings, values }: Vocabulary,
  subject: Property,
  value: Cell,
): number {
  const text = String(value);
  // In "with no composer", no is not what the column holds.
  if (/^(?:no|without)$/.test(text) && !values.some(({ span }) => span === text))
    return NO_AS_VALUE_COST;
  if (mentions.identifiers.includes(text))
    return isIdentifier(subject.name) ? 0 : NOT_AN_IDENTIFIER_COST;
  const isUnsaidIdentifier = isIdentifier(subject.name) && !spellings.has(folded(subject.name));
  if (isUnsaidIdentifier && /^\d+$/.test(text)) return NOT_AN_IDENTIFIER_COST + cues.ordering();
  return /\d/.test(text) && !/^\p{Lu}/u.test(text) ? cues.ordering() : 0;
}

/** The value was looked up, and only another table holds it: the answer would be a wrong "none". */
function heldElsewhereCost({ values }: Vocabulary, type: TypeShape, value: Cell): number {
  const holders = values.filter(({ span }) => span === value);
  const isElsewhere = holders.length > 0 && holders.every((one) => one.type !== type.name);
  return isElsewhere ? HELD_ELSEWHERE_COST : 0;
}

function ownComparison<Value>(
  words: Vocabulary,
  type: TypeShape,
  subject: Property,
  next: Next<Value>,
): Syntax<Value> {
  const { cues } = words;
  const property = subject.name;
  const against = (op: Comparison['op']) =>
    valueOf(words, type, subject, (value) => next({ property, op, value }));
  const held = heldBy(words, type.name, property);
  // What follows "or" is meant as a value too, even if no row has it.
  const offered = words.spans.flatMap((span) => /^or (.+)/.exec(span)?.[1] ?? []);
  const alternatives = [
    ...held,
    ...offered
      .filter((span) => subject.type === 'text' && !held.some((one) => one.span === span))
      .map((span) => ({ span, value: span })),
  ];
  const mayStartList = (value: Cell) =>
    held.some((one) => one.value === value) || words.spans.includes(`${value} or`);
  const orAnother = (values: Cell[]): Syntax<Value> => {
    const rest = alternatives.filter(({ value }) => !values.includes(value));
    const add = (value: string) => [
      ...next({ property, op: 'in', values: [...values, value] }),
      ...orAnother([...values, value]),
    ];
    const options = rest.map(({ span, value }) => [span, value] as const);
    return rest.length > 0 ? literal(' or', () => oneOf(options, add)) : [];
  };
  const equal = () =>
    costing(
      cues.has('not') ? IGNORED_NOT_COST : 0,
      valueOf(words, type, subject, (value) => [
        ...costing(
          misfitCost(words, subject, value) + heldElsewhereCost(words, type, value),
          next({ property, op: 'eq', value }),
        ),
        ...(mayStartList(value) ? orAnother([value]) : []),
      ]),
    );
  const empty = (op: Comparison['op'], cost: number) =>
    literal(' empty', () => next({ property, op }), cost);
  const years = isDate(subject) ? words.spans.filter(isYearOrMonth) : [];
  return [
    ...literal(' is', () => [
      ...equal(),
      ...literal(' not', () => [...against('ne'), ...empty('not_empty', 0)], cues.feature('not')),
      ...empty('is_empty', cues.feature('empty')),
      ...(isOrdered(subject)
        ? costing(measuringCost(subject), ordered(words, type, subject, next))
        : []),
    ]),
    ...oneOf(
      years.flatMap((year) =>
        ['in', 'is', 'is in'].map((word) => [`${word} ${year}`, year] as const),
      ),
      (value) => next({ property, op: 'starts_with', value }),
    ),
    ...(subject.type === 'text'
      ? literal(' contains', () => against('contains'), cues.feature('contains'))
      : []),
  ];
}

/** `Link.Property`, as the context lists the links. `own` makes a name of the far table one of ours. */
export function linkedProperty<Value>(
  words: Vocabulary,
  type: TypeShape,
  next: (far: TypeShape, property: Property, own: (name: string) => string) => Syntax<Value>,
): Syntax<Value> {
  return words.links.flatMap(({ from, to, name: link }) => {
    const far = from.type === type.name && words.types.find(({ name }) => name === to.type);
    if (!far || !link) return [];
    const own = (name: string) => `${link}.${name}`;
    const follow = () =>
      far.properties.filter(isVisible).flatMap((property) => {
        const cost = words.implied.has(property) ? 0 : FAR_COST;
        return literal(`.${property.name}`, () => next(far, property, own), cost);
      });
    return literal(` ${link}`, follow, far !== type && words.implied.has(far) ? 0 : FAR_COST);
  });
}

/** Also `Genre is Jazz`, where the link leads to a row that is known to hold the value. */
function linkedComparison<Value>(words: Vocabulary, type: TypeShape, next: Next<Value>) {
  const inFull = linkedProperty(words, type, (far, subject, own) =>
    ownComparison(words, far, subject, (...added) =>
      added.some(({ other }) => other)
        ? []
        : next(...added.map((one) => ({ ...one, property: own(one.property) }))),
    ),
  );
  const inShort = words.links.flatMap(({ from, to, name }) => {
    const held = words.values.filter((one) => one.type === to.type);
    if (from.type !== type.name || to.type === type.name || !name || held.length === 0) return [];
    const options = held.map((one) => [one.span, one] as const);
    const follow = () =>
      literal(' is', () =>
        oneOf(options, ({ property, value }) =>
          next({ property: `${name}.${property}`, op: 'eq', value }),
        ),
      );
    const typed = words.spellings.get(folded(name)) ?? [];
    return [name, ...typed].flatMap((text) => literal(` ${text}`, follow));
  });
  return [...inFull, ...inShort];
}

/** Nothing, or `where A is x and B is above y`. */
export function filter<Value>(
  words: Vocabulary,
  type: TypeShape,
  next: (filter: { where?: Comparison[] }) => Syntax<Value>,
  where: Comparison[] = [],
): Syntax<Value> {
  const done = next(where.length > 0 ? { where } : {});
  if (where.length >= CONDITIONS) return done;
  const extended: Next<Value> = (...added) => {
    const isReused = added.some(
      ({ value }) => value !== undefined && where.some((one) => one.value === value),
    );
    const rest = filter(words, type, next, [...where, ...added]);
    return costing(isReused ? REUSED_VALUE_COST : 0, rest);
  };
  const open = type.properties.filter((one) => isVisible(one) && !isFixed(one.name, where));
  const more = literal(where.length > 0 ? ' and' : ' where', () => [
    ...named(words, open, (subject) => ownComparison(words, type, subject, extended)),
    ...linkedComparison(words, type, extended),
  ]);
  return [...done, ...more];
}
