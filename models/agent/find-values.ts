import type { Write } from './cues.ts';
import { look, type Gate } from './gate.ts';
import { typesMeant, type KnownValue } from './mentions.ts';
import { spansOf } from './spans.ts';
import type { Vocabulary } from './vocabulary.ts';

const MOST_SPANS = 6;
const MOST_TYPES = 2;
const VALUE_WORDS = 4;
/** Each look-up reads the whole table. In a larger one, `repairHint` corrects a miss instead. */
const MOST_OBJECTS = 100_000;
const WRITES_WITH_VALUES: Write[] = ['replace', 'monitor', 'dashboard'];

/**
 * Which words of a request are values, and of which column: a model cannot know that "waiting" is
 * a state. Only whole values are asked for, so it is told little that the person did not type.
 */
export async function findValues(gate: Gate, kb: string, words: Vocabulary, request: string) {
  const { mentions, cues, types } = words;
  const hasValues =
    cues.writes.length === 0 || cues.writes.some((one) => WRITES_WITH_VALUES.includes(one));
  const meant = typesMeant(mentions, types).filter(({ objects = 0 }) => objects <= MOST_OBJECTS);
  const spans = spansOf(request)
    .map((span) => span.split(' '))
    .filter(
      (run) =>
        run.length <= VALUE_WORDS &&
        [run[0], run.at(-1)].every((word = '') => mentions.otherWords.has(word)),
    )
    .sort((a, b) => a.length - b.length)
    .slice(0, hasValues ? MOST_SPANS : 0)
    .map((run) => run.join(' '));

  const values: KnownValue[] = [];
  for (const { name: type } of meant.slice(0, MOST_TYPES)) {
    for (const span of spans) {
      const input = { kb, type, text: span, exact: true, limit: 1 };
      const found = await look(gate, 'ontology.resolve', input).catch(() => undefined);
      const { property, value } = found?.result.matches[0] ?? {};
      if (property && typeof value === 'string') values.push({ span, type, property, value });
    }
  }
  return values;
}
