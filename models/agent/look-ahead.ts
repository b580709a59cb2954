import type { Piece, Syntax } from '../engine/syntax.ts';
import { costing } from './vocabulary.ts';

type Next<Value> = () => Syntax<Value>;

/** What can follow a piece. Spellings of one thing share it. */
interface Fork<Value> {
  next: Next<Value>;
  /** The least that it costs to get here. */
  reachedAt: number;
  unfolded?: { pieces: Syntax<Value>; forks: Map<Next<Value>, Fork<Value>> };
}

const MOST_UNFOLDED = 800;

const costOf = <Value>(piece: Piece<Value>) => ('open' in piece ? 0 : (piece.cost ?? 0));

/** Unfolds the cheapest forks first, without the model. */
function unfold<Value>(root: Fork<Value>): void {
  const waiting = [[root]];
  for (let level = 0, left = MOST_UNFOLDED; level < waiting.length && left > 0; level++) {
    for (const fork of waiting[level] ?? []) {
      if (left-- === 0) break;
      fork.unfolded = { pieces: fork.next(), forks: new Map() };
      for (const piece of fork.unfolded.pieces) {
        if (!('next' in piece) || fork.unfolded.forks.has(piece.next)) continue;
        const after = { next: piece.next, reachedAt: fork.reachedAt + costOf(piece) };
        fork.unfolded.forks.set(piece.next, after);
        (waiting[Math.floor(after.reachedAt)] ??= []).push(after);
      }
    }
  }
}

/** The fork with every cost moved up to it, and the least that any way through it costs. */
function settle<Value>({ next, unfolded }: Fork<Value>): { next: Next<Value>; least: number } {
  if (!unfolded) return { next, least: 0 };
  const settled = new Map(unfolded.forks.entries().map(([key, fork]) => [key, settle(fork)]));
  const pieces = unfolded.pieces
    .map((piece) => {
      const after = 'next' in piece && settled.get(piece.next);
      return after ? { ...piece, next: after.next, cost: costOf(piece) + after.least } : piece;
    })
    .filter((piece) => costOf(piece) < Infinity);
  const least = pieces.reduce((lowest, piece) => Math.min(lowest, costOf(piece)), Infinity);
  return { next: () => costing(-least, pieces), least };
}

/**
 * The same sentences at the same costs, each paid as early as it is certain. The search then
 * spends none of the model's passes on a start that can only end badly, or cannot end at all.
 */
export function lookingAhead<Value>(syntax: Syntax<Value>): Syntax<Value> {
  const root = { next: () => syntax, reachedAt: 0 };
  unfold(root);
  const { next, least } = settle(root);
  return costing(least, next());
}
