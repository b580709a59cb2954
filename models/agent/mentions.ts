import { isJsonObject, type Json } from '../../gateway/contract/json.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import { isPlainWord, NAME_MARK } from './cues.ts';
import { folded, numberIn, partsOf, stemOf, wordsOf } from './spans.ts';

/** Words of the request that the data holds as a value. */
export interface KnownValue {
  span: string;
  type: string;
  property: string;
  value: string;
}

/** What a command loses for leaving out each kind of thing that the request has in it. */
const LEFT_OUT_COSTS = { type: 1.5, property: 3, number: 4, value: 5, newName: 3, hint: 2 };
const NAME_WORDS = 4;

interface Mention {
  kind: keyof typeof LEFT_OUT_COSTS;
  text: string;
}

export type Mentions = ReturnType<typeof mentionsIn>;

/** The tables, columns, numbers and new names in a request. The longest name wins its words. */
export function mentionsIn(request: string, types: TypeShape[]) {
  const kinds = new Map<string, Mention['kind']>([
    ...types.flatMap(({ properties }) =>
      properties.map(({ name }) => [folded(name), 'property'] as const),
    ),
    ...types.map(({ name }) => [folded(name), 'type'] as const),
  ]);
  const words = wordsOf(request);
  const kindOf = (name: string) => (name ? kinds.get(folded(name)) : undefined);
  const nameAt = (index: number) =>
    words
      .slice(index, index + NAME_WORDS)
      .map((last) => request.slice(words[index]?.index, last.index + last[0].length))
      .findLast(kindOf) ?? '';
  const found: Mention[] = [];
  /** Numbers that pick one row, as in "order 7". */
  const identifiers: string[] = [];
  const otherWords = new Set<string>();
  let marked = '';
  let markedTo = 0;
  for (const [index, { 0: word, index: from }] of words.entries()) {
    if (from < markedTo) continue;
    const name = nameAt(index);
    // In "the name of Fee", name is no column, even if a table has one that is called so.
    const lead =
      /^(?:name|type) of (?:the )?/.exec(request.slice(from))?.[0].trim().split(' ').length ?? 0;
    const isOfColumn = lead > 0 && kindOf(nameAt(index + lead)) === 'property';
    const kind = isOfColumn ? undefined : kindOf(name);
    if (kind) {
      found.push({ kind, text: name });
      // In "the total of all invoices", total says what to do, even if a column is called so.
      const isCue = isPlainWord(name) && /\bthe $/i.test(request.slice(0, from));
      const takesOf = request.startsWith(' of ', from + name.length);
      marked += request.slice(markedTo, from) + (isCue && takesOf ? name : NAME_MARK);
      markedTo = from + name.length;
    } else if (/^-?\d/.test(word)) {
      const followsName = /^ (?:number |no\.? |#)?$/.test(request.slice(markedTo, from));
      if (followsName && found.at(-1)?.kind === 'type') identifiers.push(word);
      found.push({ kind: 'number', text: word });
    } else if (!isPlainWord(word)) {
      otherWords.add(word);
      const startsSentence = /(?:^|[.!?:])\s*$/.test(request.slice(0, from));
      if (!/_|\p{Lu}/u.test(startsSentence ? word.slice(1) : word)) continue;
      const last = found.at(-1);
      const goesOn = last?.kind === 'newName' && request.endsWith(`${last.text} `, from);
      found.push({ kind: 'newName', text: goesOn ? `${last.text} ${word}` : word });
    }
  }
  const said = { found, identifiers, otherWords, marked: marked + request.slice(markedTo) };
  const stems = new Set(
    typesMeant(said, types).flatMap(({ name, properties }) =>
      properties
        .flatMap((property) => partsOf(property.name).map(stemOf))
        .filter((stem) => stem !== stemOf(name)),
    ),
  );
  for (const word of otherWords) {
    if (word === word.toLowerCase() && stems.has(stemOf(word)))
      found.push({ kind: 'hint', text: stemOf(word) });
  }
  return said;
}

/** The tables that a request names, or else those that have a column that it names. */
export function typesMeant({ found }: { found: Mention[] }, types: TypeShape[]): TypeShape[] {
  const isSaid = ({ name }: { name: string }) =>
    found.some(({ kind, text }) => kind !== 'hint' && folded(text) === folded(name));
  const said = types.filter(isSaid);
  return said.length > 0 ? said : types.filter(({ properties }) => properties.some(isSaid));
}

export function isIdentifier(name: string): boolean {
  return /^(?:id|no|number|code|key)$/i.test(partsOf(name).at(-1) ?? '');
}

/**
 * The columns that a request points to with a part of their name: "price" for `UnitPrice`, and
 * "order 7" for `OrderID` or `id`.
 */
export function columnsHinted({ found, identifiers, otherWords }: Mentions, type: TypeShape) {
  const stems = (words: string[]) => new Set(words.map(stemOf));
  const textsOf = (kind: Mention['kind']) =>
    found.flatMap((one) => (one.kind === kind ? one.text : []));
  const said = stems([
    ...otherWords,
    ...textsOf('property').filter((text) => !/\p{Lu}/u.test(text)),
  ]);
  const tables = stems(textsOf('type'));
  return type.properties.filter(({ name }) => {
    const parts = partsOf(name).filter((part) => !isPlainWord(part));
    if (!isIdentifier(name)) return parts.some((part) => said.has(stemOf(part)));
    return identifiers.length > 0 && tables.has(stemOf(parts.slice(0, -1).join('') || type.name));
  });
}

function leavesOf(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(leavesOf);
  return isJsonObject(value) ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

/** A model's commonest slip is a command that is right as far as it goes, and drops the rest. */
export function leftOutOf({ found }: Mentions, values: KnownValue[], input: Json): Mention[] {
  const used = leavesOf(input).map(folded);
  const spans = [...new Set(values.map(({ span }) => span))];
  const isLeftOut = ({ kind, text }: Mention) => {
    if (kind === 'number' && used.includes(String(numberIn(text, true)))) return false;
    // "The age of pupil 7" needs only PupilID, but a column is needed as it is.
    const mayBePart = kind !== 'property';
    return !used.some((one) => (mayBePart ? one.includes(folded(text)) : one === folded(text)));
  };
  return [...found, ...spans.map((text): Mention => ({ kind: 'value', text }))].filter(isLeftOut);
}

export function leftOutCost(mentions: Mentions, values: KnownValue[], input: Json): number {
  return leftOutOf(mentions, values, input).reduce(
    (sum, { kind }) => sum + LEFT_OUT_COSTS[kind],
    0,
  );
}
