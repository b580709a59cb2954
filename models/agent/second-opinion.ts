import type { Mode } from '../../gateway/contract/operations/drawer.ts';
import type { Engine } from '../engine/engine.ts';
import type { Found } from '../engine/search.ts';
import { literal } from '../engine/syntax.ts';
import { reversedExamples } from './instructions.ts';

/** Room for the reversed examples, one command and one request. */
export const READER_TOKENS = 4096;
/** How far below the best a command may be, in log-likelihood, and still be a rival. */
export const DOUBT_MARGIN = 4;
const RIVALS = 4;
const WEIGHT = 0.4;
/** Each rival costs one reading of the request. */
const LONGEST_REQUEST_TOKENS = 80;
const LONGEST_COMMAND_TOKENS = 200;

interface Doubt {
  /** A second window on the same model, so that the conversation's stays as it is. */
  reader: () => Promise<Engine>;
  mode: Mode;
  request: string;
  signal: AbortSignal;
}

/**
 * A small model favours short commands that drop part of the request. Where it is unsure, it is also
 * asked the reverse, how likely the request is given each command, which a command that drops
 * something does badly at.
 */
export async function secondOpinion<Value>(
  found: Found<Value>[],
  doubt: Doubt,
): Promise<Found<Value> | undefined> {
  if (found.length < 2) return found[0];
  const { mode, request, signal } = doubt;
  const engine = await doubt.reader();
  const rivals = found.slice(0, RIVALS);
  const isLong = ({ text }: Found<Value>) => engine.countTokens(text) > LONGEST_COMMAND_TOKENS;
  if (engine.countTokens(request) > LONGEST_REQUEST_TOKENS || rivals.some(isLong)) return found[0];

  const fixed = reversedExamples(mode);
  const asked = literal(request, () => [{ end: request }]);
  const weighed: Found<Value>[] = [];
  for (const rival of rivals) {
    const prompt = { fixed, messages: [{ role: 'user', text: rival.text } as const] };
    const [back] = await engine.choose(prompt, asked, {
      maxTokens: LONGEST_REQUEST_TOKENS,
      signal,
    });
    weighed.push({ ...rival, score: rival.score + WEIGHT * (back?.score ?? -Infinity) });
  }
  return weighed.sort((a, b) => b.score - a.score)[0];
}
