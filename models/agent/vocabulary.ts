import type { LinkShape, TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import { literal, oneOf, type Syntax } from '../engine/syntax.ts';
import { cuesIn, isPlainWord, type Cues, type Write } from './cues.ts';
import {
  columnsHinted,
  isIdentifier,
  mentionsIn,
  typesMeant,
  type KnownValue,
  type Mentions,
} from './mentions.ts';
import { folded, spansOf } from './spans.ts';

export type Property = TypeShape['properties'][number];

export interface Ontology {
  types: TypeShape[];
  links: LinkShape[];
  branches: string[];
  documents: number;
  canExtract?: boolean;
}

/** A part of a request, with the changes that it asks for and the names in it, folded. */
export interface Clause {
  writes: Write[];
  names: string[];
  namesColumn: boolean;
}

/** The words that a command may use: names that exist, and what the person has typed. */
export interface Vocabulary extends Ontology {
  typed: string;
  spans: string[];
  spellings: Map<string, string[]>;
  /** These four are of the request alone. */
  clauses: Clause[];
  mentions: Mentions;
  cues: Cues;
  values: KnownValue[];
  /** The tables and columns that the request points to without naming them. */
  implied: Set<object>;
}

export interface Asked {
  request: string;
  /** The request, and any other words of the person's that belong to it. */
  typed: string;
  operations: string[];
  values?: KnownValue[];
}

const EXTRA_WORD_COST = 1.2;
const PLAIN_EDGE_COST = 2;
const UNSAID_COST = 3;
const MISPLACED_COST = 4;
const UNNAMING_COST = 3;
const NAMING_WORD = /(?:\b(?:to|as|into|be|it|them|called|named|table|type)|>) $|["“'`]$/i;
const MOST_CLAUSES = 20;
const OPERATIONS: Partial<Record<Write, string>> = {
  promote: 'branch.promote',
  monitor: 'monitor.save',
  dashboard: 'dashboard.save',
  assistant: 'assistant.save',
  workflow: 'workflow.save',
  extract: 'extraction.start',
};

function clausesOf(request: string, types: TypeShape[], isOffered: (write: Write) => boolean) {
  let waiting: Write[] = [];
  return request.split(/[,;.] | and | then /, MOST_CLAUSES).map((clause): Clause => {
    const { found, marked } = mentionsIn(clause, types);
    const writes = [...waiting, ...cuesIn(marked, isOffered).writes];
    // In "trim and hide A", the first verb has its column in the next clause.
    waiting = found.length === 0 ? writes : [];
    return {
      writes,
      names: found.map(({ text }) => folded(text)),
      namesColumn: found.some(({ kind }) => kind === 'property' || kind === 'hint'),
    };
  });
}

export function vocabularyOf(ontology: Ontology, asked: Asked): Vocabulary {
  const { request, typed, operations, values = [] } = asked;
  const { types } = ontology;
  const spans = spansOf(typed);
  const mentions = mentionsIn(request, types);
  const isInWorkflow = operations.includes('workflow.save') && /workflow/i.test(request);
  const isOffered = (write: Write) => {
    const needed = OPERATIONS[write];
    return needed
      ? operations.includes(needed)
      : isInWorkflow || operations.includes('ontology.correct');
  };
  const cues = cuesIn(mentions.marked, isOffered);
  const holders = types.flatMap((type) =>
    type.properties
      .filter(({ name }) => values.some((one) => one.type === type.name && one.property === name))
      .flatMap((property) => [type, property]),
  );
  const meant = typesMeant(mentions, types);
  const hinted = (meant.length > 0 ? meant : types).flatMap((type) =>
    columnsHinted(mentions, type).flatMap((property) => [type, property]),
  );
  const shared = meant.flatMap((type) =>
    type.properties.filter(
      ({ name }) =>
        isIdentifier(name) &&
        meant.some((other) => other !== type && other.properties.some((one) => one.name === name)),
    ),
  );
  const implied = new Set([...shared, ...meant, ...hinted, ...holders]);
  return {
    ...ontology,
    typed,
    spans,
    spellings: Map.groupBy(spans, folded),
    clauses: clausesOf(request, types, isOffered),
    mentions,
    cues,
    values,
    implied,
  };
}

/** The request's words that this column is known to hold. */
export function heldBy({ values }: Vocabulary, type: string, property: string): KnownValue[] {
  return values.filter((one) => one.type === type && one.property === property);
}

/** The same choices, each with this much more taken off its log-likelihood. */
export function costing<Value>(cost: number, syntax: Syntax<Value>): Syntax<Value> {
  return syntax.map((piece) =>
    'open' in piece ? piece : { ...piece, cost: cost + (piece.cost ?? 0) },
  );
}

/** One of `items`, by its name or, as a small model would rather copy, as the person spelled it. */
export function named<Item extends { name: string }, Value>(
  { spellings, implied }: Vocabulary,
  items: Item[],
  next: (item: Item) => Syntax<Value>,
): Syntax<Value> {
  return items.flatMap((item) => {
    const typed = spellings.get(folded(item.name)) ?? [];
    const loose = typed.filter((span) => !items.some(({ name }) => name === span));
    const follow = () => next(item);
    // A request that names nothing, such as "And in Norway?", gives no reason to prefer a name.
    const isMeant = typed.length > 0 || implied.has(item) || implied.size === 0;
    const cost = isMeant ? 0 : UNSAID_COST;
    return [item.name, ...loose].map((text) => ({ text: ` ${text}`, cost, next: follow }));
  });
}

/** `Property of Type`. The property comes first, as it narrows the types more than the reverse. */
export function propertyOfType<Value>(
  words: Vocabulary,
  next: (type: TypeShape, property: Property) => Syntax<Value>,
  fits: (property: Property) => boolean = () => true,
): Syntax<Value> {
  return words.types.flatMap((type) =>
    named(words, type.properties.filter(fits), (property) =>
      literal(' of', () => named(words, [type], () => next(type, property))),
    ),
  );
}

/** Words copied from the person's message. A small model copies too many, so each more has a cost. */
export function copied<Value>(
  spans: string[],
  next: (span: string) => Syntax<Value>,
): Syntax<Value> {
  return spans.map((span) => {
    const words = span.split(' ');
    const hasPlainEdge = [words[0], words.at(-1)].some(
      (word = '') => word === word.toLowerCase() && isPlainWord(word),
    );
    const cost = EXTRA_WORD_COST * (words.length - 1) + (hasPlainEdge ? PLAIN_EDGE_COST : 0);
    return { text: ` ${span}`, cost, next: () => next(span) };
  });
}

/**
 * Any typed words, as a value of a column. Those that it is known to hold are sent as the data
 * spells them. Those that another column holds, or that name a table or a column, seldom belong.
 */
export function copiedValue<Value>(
  words: Vocabulary,
  held: KnownValue[],
  next: (value: string) => Syntax<Value>,
): Syntax<Value> {
  const taken = [
    ...words.values.map(({ span }) => span),
    ...words.mentions.found.flatMap(({ kind, text }) =>
      kind === 'type' || kind === 'property' ? text : [],
    ),
  ];
  const others = words.spans.filter((span) => !held.some((one) => one.span === span));
  const isTaken = (span: string) => taken.some((one) => ` ${span} `.includes(` ${one} `));
  return [
    ...oneOf(
      held.map(({ span, value }) => [span, value] as const),
      next,
    ),
    ...others.flatMap((span) => costing(isTaken(span) ? MISPLACED_COST : 0, copied([span], next))),
  ];
}

/** A name for something, which is usually capitalised, quoted, or follows "to" or "called". */
export function copiedName<Value>(
  { typed, spans, mentions }: Vocabulary,
  taken: string[],
  next: (name: string) => Syntax<Value>,
): Syntax<Value> {
  const isNew = (span: string) =>
    mentions.found.some(({ kind, text }) => kind === 'newName' && span.startsWith(text));
  const isIntroduced = (span: string) =>
    typed
      .split(span)
      .slice(0, -1)
      .some((before) => NAMING_WORD.test(before.slice(-'called '.length - 1)));
  return spans
    .filter((span) => !taken.includes(span))
    .flatMap((span) =>
      costing(isNew(span) || isIntroduced(span) ? 0 : UNNAMING_COST, copied([span], next)),
    );
}
