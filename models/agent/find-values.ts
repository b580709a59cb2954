import type { Write } from './cues.ts';
import { look, type Gate } from './gate.ts';
import type { KnownValue } from './mentions.ts';
import { spansOf, wordsOf } from './spans.ts';
import type { Vocabulary } from './vocabulary.ts';

const MOST_SPANS = 8;
const MOST_TYPES = 3;
const VALUE_WORDS = 5;
/** Each look-up reads the whole table. In a larger one, `repairHint` corrects a miss instead. */
const MOST_OBJECTS = 100_000;
const WRITES_WITH_VALUES: Write[] = ['replace', 'set', 'monitor', 'dashboard'];

/** Whole runs of capitalised words first, as most values are written so, and then short runs. */
function likelyValues({ mentions }: Vocabulary, request: string): string[] {
  const names = new Set(request.match(/(?<!^)\b\p{Lu}[\p{L}\p{N}]*(?: \p{Lu}[\p{L}\p{N}]*)*/gu));
  const isOther = (word = '') => mentions.otherWords.has(word);
  const rank = (span: string) => (names.has(span) ? 0 : span.split(' ').length);
  return spansOf(request)
    .filter((span) => {
      const run = wordsOf(span).map(([word]) => word);
      if (run.length > VALUE_WORDS) return false;
      return names.has(span) ? run.some(isOther) : isOther(run[0]) && isOther(run.at(-1));
    })
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_SPANS);
}

/**
 * Which words of a request are values, and of which column: a model cannot know that "waiting" is
 * a state. Only whole values are asked for, so it is told little that the person did not type.
 */
export async function findValues(gate: Gate, kb: string, words: Vocabulary, request: string) {
  const { cues, types, links, implied } = words;
  if (cues.writes.length > 0 && !cues.writes.some((one) => WRITES_WITH_VALUES.includes(one)))
    return [];
  const meant = types.filter((type) => implied.size === 0 || implied.has(type));
  const linked = types.filter(({ name }) =>
    links.some(({ from, to }) => to.type === name && meant.some((one) => one.name === from.type)),
  );
  const searched = [...new Set([...meant, ...linked])]
    .filter(({ objects = 0 }) => objects <= MOST_OBJECTS)
    .slice(0, MOST_TYPES);

  const values: KnownValue[] = [];
  for (const span of likelyValues(words, request)) {
    if (values.some((one) => ` ${one.span} `.includes(` ${span} `))) continue;
    for (const { name: type } of searched) {
      const input = { kb, type, text: span, exact: true, limit: 1 };
      const found = await look(gate, 'ontology.resolve', input).catch(() => undefined);
      const { property, value } = found?.result.matches[0] ?? {};
      if (property && typeof value === 'string') values.push({ span, type, property, value });
    }
  }
  return values;
}
