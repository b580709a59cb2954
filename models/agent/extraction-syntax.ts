import type { Step } from '../../gateway/contract/action.ts';
import { BACKFILL } from '../../gateway/contract/knowledge/extraction.ts';
import { literal, type Syntax } from '../engine/syntax.ts';
import { isPlainWord } from './cues.ts';
import { copied, copiedName, costing, type Vocabulary } from './vocabulary.ts';

const PROPERTIES = 8;
const MISPLACED_COST = 4;
const BROKEN_LIST_COST = 4;
/** Where the values are, where they go, or the name of that place. */
const NOT_A_PROPERTY =
  /^(?:new|type)$|\b(?:documents?|files?|table|them|called|named|into|from|and)\b/i;

/** How many words are left out although "and" or a comma joins them to one that is taken. */
function leftOutOfList(typed: string, taken: string[]): number {
  const used = new Set(taken.flatMap((name) => name.split(' ')));
  const pairs = typed.matchAll(
    /(\p{L}+)(?: and|(?<=, \p{L}+), and|,) (?:the |its |their )?(?=(\p{L}+))/gu,
  );
  return pairs
    .map(([, ...pair]) => pair)
    .filter((pair) => pair.some((word) => used.has(word)))
    .flatMap((pair) => pair.filter((word) => !used.has(word) && !isPlainWord(word)))
    .toArray().length;
}

/** `extract a and b into Type`. If extraction is off, the one card switches it on as well. */
export function extractionSyntax<Value>(
  words: Vocabulary,
  done: (step: Step) => Syntax<Value>,
): Syntax<Value> {
  function stepFor(names: string[], type: string): Step {
    const input = { type, properties: names.map((name) => ({ name })), branch: `extract ${type}` };
    const start = { operation: BACKFILL, input };
    if (words.canExtract) return start;
    return {
      operation: 'plan.submit',
      input: { steps: [{ operation: 'extraction.enable', input: {} }, start] },
    };
  }

  function properties(earlier: string[]): Syntax<Value> {
    const following = (name: string): Syntax<Value> => {
      const names = [...earlier, name];
      const ending = (type: string) =>
        costing(
          BROKEN_LIST_COST * leftOutOfList(words.typed, [...names, type]),
          done(stepFor(names, type)),
        );
      return [
        ...literal(' into', () => copiedName(words, names, ending)),
        ...(names.length < PROPERTIES ? literal(' and', () => properties(names)) : []),
      ];
    };
    const isMisplaced = (span: string) =>
      NOT_A_PROPERTY.test(span) ||
      words.typed.split(/\n|[.!?] /).some((sentence) => sentence.startsWith(span)) ||
      earlier.some((name) => name.includes(span) || span.includes(name));
    return words.spans
      .filter((span) => !earlier.includes(span))
      .flatMap((span) =>
        costing(isMisplaced(span) ? MISPLACED_COST : 0, copied([span], following)),
      );
  }

  return words.documents > 0 ? literal('extract', () => properties([])) : [];
}
