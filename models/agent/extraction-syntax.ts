import type { Step } from '../../gateway/contract/action.ts';
import { BACKFILL } from '../../gateway/contract/knowledge/extraction.ts';
import { literal, type Syntax } from '../engine/syntax.ts';
import { copied, type Vocabulary } from './vocabulary.ts';

const PROPERTIES = 8;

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
    const unused = (taken: string[]) => words.spans.filter((span) => !taken.includes(span));
    return copied(unused(earlier), (name) => {
      const names = [...earlier, name];
      return [
        ...literal(' into', () => copied(unused(names), (type) => done(stepFor(names, type)))),
        ...(names.length < PROPERTIES ? literal(' and', () => properties(names)) : []),
      ];
    });
  }

  return words.documents > 0 ? literal('extract', () => properties([])) : [];
}
