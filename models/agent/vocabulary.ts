import type { LinkShape, TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import { literal, type Syntax } from '../engine/syntax.ts';
import { cuesIn, isPlainWord, type Cues, type Write } from './cues.ts';
import { mentionsIn, typesMeant, type KnownValue, type Mentions } from './mentions.ts';
import { folded, spansOf } from './spans.ts';

export type Property = TypeShape['properties'][number];

export interface Ontology {
  types: TypeShape[];
  links: LinkShape[];
  branches: string[];
  documents: number;
  canExtract?: boolean;
}

/** The words that a command may use: names that exist, and what the person has typed. */
export interface Vocabulary extends Ontology {
  spans: string[];
  spellings: Map<string, string[]>;
  /** These three are of the request alone. */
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
const UNSAID_COST = 2;
const OPERATIONS: Partial<Record<Write, string>> = {
  promote: 'branch.promote',
  monitor: 'monitor.save',
  dashboard: 'dashboard.save',
  assistant: 'assistant.save',
  workflow: 'workflow.save',
  extract: 'extraction.start',
};

export function vocabularyOf(ontology: Ontology, asked: Asked): Vocabulary {
  const { request, typed, operations, values = [] } = asked;
  const { types } = ontology;
  const spans = spansOf(typed);
  const mentions = mentionsIn(request, types);
  const isInWorkflow = operations.includes('workflow.save') && /workflow/i.test(request);
  const cues = cuesIn(mentions.marked, (write) => {
    const needed = OPERATIONS[write];
    return needed
      ? operations.includes(needed)
      : isInWorkflow || operations.includes('ontology.correct');
  });
  const holders = types.flatMap((type) =>
    type.properties
      .filter(({ name }) => values.some((one) => one.type === type.name && one.property === name))
      .flatMap((property) => [type, property]),
  );
  const implied = new Set([...typesMeant(mentions, types), ...holders]);
  return {
    ...ontology,
    spans,
    spellings: Map.groupBy(spans, folded),
    mentions,
    cues,
    values,
    implied,
  };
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
