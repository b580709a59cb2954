import type { LinkShape, TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import { literal, type Syntax } from '../engine/syntax.ts';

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
}

const SPAN_WORDS = 6;
const EXTRA_WORD_COST = 1.2;

/** Every short run of words in a text, and whatever it puts in quotes. */
export function spansOf(text: string): string[] {
  const spans = new Set<string>();
  for (const line of text.split('\n')) {
    const words = [
      ...line.matchAll(/(?:(?<!\S)-)?\p{N}+(?:[.,:/-]\p{N}+)*(?![\p{L}_])|[\p{L}\p{M}\p{N}_]+/gu),
    ];
    for (const [index, first] of words.entries()) {
      for (const last of words.slice(index, index + SPAN_WORDS)) {
        const span = line.slice(first.index, last.index + last[0].length);
        if (!/["“”`]|[,;:.!?] /.test(span)) spans.add(span);
      }
    }
    for (const [quoted] of line.matchAll(/"[^"]+"|“[^”]+”|`[^`]+`|(?<!\S)'[^']+'/g)) {
      spans.add(quoted.slice(1, -1));
    }
  }
  return [...spans];
}

/** Case, spacing and a plural do not tell two names apart. */
function folded(name: string): string {
  return name
    .toLowerCase()
    .replace(/[\s_]/g, '')
    .replace(/(ie)?s$|y$/, '');
}

export function vocabularyOf(ontology: Ontology, typed: string): Vocabulary {
  const spans = spansOf(typed);
  return { ...ontology, spans, spellings: Map.groupBy(spans, folded) };
}

/** One of `items`, by its name or, as a small model would rather copy, as the person spelled it. */
export function named<Item extends { name: string }, Value>(
  { spellings }: Vocabulary,
  items: Item[],
  next: (item: Item) => Syntax<Value>,
): Syntax<Value> {
  return items.flatMap((item) => {
    const typed = spellings.get(folded(item.name)) ?? [];
    const loose = typed.filter((span) => !items.some(({ name }) => name === span));
    const follow = () => next(item);
    return [item.name, ...loose].map((text) => ({ text: ` ${text}`, next: follow }));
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
  return spans.map((span) => ({
    text: ` ${span}`,
    cost: EXTRA_WORD_COST * (span.split(' ').length - 1),
    next: () => next(span),
  }));
}
