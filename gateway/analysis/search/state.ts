import type { Problem } from './slice.ts';

/** Sixteen facts to a character, then a character for each grant's uses. A string is a cheap key. */
export type State = string;

export function holds(state: State, literal: number): boolean {
  return ((state.charCodeAt(literal >> 5) >> ((literal >> 1) & 15)) & 1) !== (literal & 1);
}

export function withLiterals(state: State, literals: readonly number[]): State {
  for (const literal of literals) {
    if (holds(state, literal)) continue;
    const at = literal >> 5;
    const flipped = state.charCodeAt(at) ^ (1 << ((literal >> 1) & 15));
    state = state.slice(0, at) + String.fromCharCode(flipped) + state.slice(at + 1);
  }
  return state;
}

/** For each literal, the indexes of the transitions that need it, or that make it. */
export function indexBy({ transitions, facts }: Problem, key: 'needs' | 'makes'): number[][] {
  const index = Array.from({ length: 2 * facts }, (): number[] => []);
  for (const [at, transition] of transitions.entries()) {
    for (const literal of transition[key]) index[literal]?.push(at);
  }
  return index;
}

/** Counts the moves that a search has looked at. */
export interface Meter {
  work: number;
}
