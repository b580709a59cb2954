import type { Piece, Syntax } from './syntax.ts';

/** Stands for whichever token ends the model's message. */
export const END = -1;
const OPEN = -2;
/** A dive this far below a branch that waits has gone wrong, and would spend every batch. */
const LOST = 8;

interface Scorer {
  tokenize(text: string): number[];
  /** For each position from `from` to the end of `tokens`: the log-likelihood of any next token. */
  score(tokens: number[], from: number): Promise<((token: number) => number)[]>;
}

export interface Found<Value> {
  value: Value;
  text: string;
  /** Its log-likelihood, less the costs of its pieces. */
  score: number;
}

/** A way through the syntax, with the tokens that are left of its current piece. */
interface Thread<Value> {
  text: string;
  cost: number;
  rest: number[];
  piece: Piece<Value>;
}

/** The threads that have spelled the same tokens so far. They have yet to pass the last one. */
interface Branch<Value> {
  tokens: number[];
  logLikelihood: number;
  /** The most that any of its threads can still reach. */
  score: number;
  /** Cheapest first. */
  threads: Thread<Value>[];
}

const bestFirst = (a: { score: number }, b: { score: number }) => b.score - a.score;

/**
 * The sentences of a syntax that the model finds likeliest, best first. Taking the best token each
 * time commits a small model to a name before it has seen what that name forces, so this dives to
 * one whole sentence and then tries each branch that could still come within `margin` of it. A
 * model that is sure of itself leaves no such branch, and pays for one pass.
 */
export async function search<Value>(
  syntax: Syntax<Value>,
  scorer: Scorer,
  { maxBatches, margin }: { maxBatches: number; margin: number },
): Promise<Found<Value>[]> {
  const followed = new Set<unknown>();

  function start(pieces: Syntax<Value>, text: string, cost: number): Thread<Value>[] {
    return pieces.map((piece) => {
      if ('open' in piece) return { piece, text, cost, rest: [OPEN] };
      if ('end' in piece) return { piece, text, cost: cost + (piece.cost ?? 0), rest: [END] };
      return {
        piece,
        text: text + piece.text,
        cost: cost + (piece.cost ?? 0),
        rest: scorer.tokenize(piece.text),
      };
    });
  }

  function advance(threads: Thread<Value>[]): Thread<Value>[] {
    return threads.flatMap(({ piece, text, cost, rest }) => {
      if (!('next' in piece) || followed.has(piece.next)) return [];
      if (rest.length > 1) return [{ piece, text, cost, rest: rest.slice(1) }];
      followed.add(piece.next);
      return start(piece.next(), text, cost);
    });
  }

  /** Reads the tokens that the syntax forces in one batch, and scores the choices after them. */
  async function expand(
    from: Pick<Branch<Value>, 'tokens' | 'logLikelihood'>,
    threads: Thread<Value>[],
  ) {
    const tokens = [...from.tokens];
    let forks = [...Map.groupBy(threads, ({ rest }) => rest[0] ?? END)];
    for (let [only] = forks; only && forks.length === 1 && only[0] >= 0; [only] = forks) {
      tokens.push(only[0]);
      forks = [...Map.groupBy(advance(only[1]), ({ rest }) => rest[0] ?? END)];
    }
    const isFree = tokens.length === from.tokens.length && forks.every(([token]) => token === OPEN);
    const isSpent = batches >= maxBatches && found.length > 0;
    if (forks.length === 0 || (isSpent && !isFree)) return [];

    if (!isFree) batches++;
    const scores = isFree ? [] : await scorer.score(tokens, from.tokens.length);
    const scoreAt = (at: number, token: number) => scores[at - from.tokens.length]?.(token) ?? 0;
    const base = tokens.reduce((sum, token, at) => sum + scoreAt(at, token), from.logLikelihood);
    return forks.map(([token, threads]): Branch<Value> => {
      const logLikelihood = base + (token === OPEN ? 0 : scoreAt(tokens.length, token));
      const cost = threads.sort((a, b) => a.cost - b.cost)[0]?.cost ?? 0;
      return { tokens: [...tokens, token], logLikelihood, score: logLikelihood - cost, threads };
    });
  }

  const found: Found<Value>[] = [];
  const waiting: Branch<Value>[] = [];
  let batches = 0;
  let bound = -Infinity;
  let children = await expand({ tokens: [], logLikelihood: 0 }, start(syntax, '', 0));
  for (;;) {
    const [best] = children.sort(bestFirst);
    waiting.push(...children);
    children = [];
    const floor = Math.max(bound, (waiting.sort(bestFirst)[0]?.score ?? -Infinity) - LOST);
    const [branch] = waiting.splice(best && best.score > floor ? waiting.indexOf(best) : 0, 1);
    if (!branch || branch.score <= bound) return found.sort(bestFirst);

    const { score, threads } = branch;
    const [{ piece, text }] = threads as [Thread<Value>];
    if (!('text' in piece)) {
      found.push({ value: 'open' in piece ? piece.open : piece.end, text, score });
      bound = Math.max(bound, score - margin);
    } else {
      children = await expand(branch, advance(threads));
    }
  }
}
