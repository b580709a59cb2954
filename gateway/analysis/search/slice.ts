import type { Invariant } from '../../contract/world.ts';
import { uniqueBy } from '../inputs/telling-values.ts';
import type { Move } from './moves.ts';

/** A literal is twice a fact's number if the fact is true, and one more if it is false. */
export const opposite = (literal: number) => literal ^ 1;

export interface Transition extends Pick<Move, 'spend'> {
  needs: number[];
  makes: number[];
  /** With only the facts that matter to the goal. */
  move: Move;
}

export interface Problem {
  facts: number;
  grants: number;
  start: number[];
  goal: number[];
  transitions: Transition[];
}

const signed = (yes: readonly string[], no: readonly string[] = []) => [
  ...yes.map((fact) => `+${fact}`),
  ...no.map((fact) => `-${fact}`),
];
const needsOf = ({ requires, unless }: Move) => signed(requires, unless);
const makesOf = ({ adds, removes }: Move) => signed(adds, removes);

function movesBy(moves: readonly Move[], literalsOf: (move: Move) => string[]) {
  const groups = new Map<string, Move[]>();
  for (const move of moves) {
    for (const literal of literalsOf(move)) {
      const group = groups.get(literal) ?? [];
      groups.set(literal, group);
      group.push(move);
    }
  }
  return (literal: string) => groups.get(literal) ?? [];
}

/** Those that could ever run, if nothing that was once so ever stopped being so. */
function possible(moves: readonly Move[], isInitial: (literal: string) => boolean): Move[] {
  const waitingFor = movesBy(moves, needsOf);
  const reached = new Set<string>();
  const canRun = (move: Move) => needsOf(move).every((one) => isInitial(one) || reached.has(one));
  const found = new Set(moves.filter(canRun));
  for (const move of found) {
    for (const literal of makesOf(move)) {
      if (reached.has(literal)) continue;
      reached.add(literal);
      for (const next of waitingFor(literal)) if (canRun(next)) found.add(next);
    }
  }
  return moves.filter((move) => found.has(move));
}

/**
 * Two literals are never so together if they do not start so, and whatever makes one leaves the
 * other undone. Untrusted text and an untainted session are such a pair, if the gate is sound.
 */
function createClashTest(moves: readonly Move[], isInitial: (literal: string) => boolean) {
  const making = movesBy(moves, makesOf);
  const undoes = (move: Move, literal: string) => {
    const [makes, undone] = [makesOf(move), (literal[0] === '+' ? '-' : '+') + literal.slice(1)];
    return makes.includes(undone) || (needsOf(move).includes(undone) && !makes.includes(literal));
  };
  const known = new Map<string, boolean>();
  function clash(one: string, other: string): boolean {
    const key = `${one}\n${other}`;
    const found =
      known.get(key) ??
      (!(isInitial(one) && isInitial(other)) &&
        making(one).every((move) => undoes(move, other)) &&
        making(other).every((move) => undoes(move, one)));
    known.set(key, found);
    return found;
  }
  return (literals: string[]) =>
    literals.some((one, at) => literals.slice(at + 1).some((other) => clash(one, other)));
}

/** Keeps only the moves and facts that could help on the way to the forbidden state. */
export function slice(all: Move[], from: string[], invariant: Invariant, grants: number): Problem {
  const initial = new Set(from);
  const isInitial = (literal: string) => initial.has(literal.slice(1)) === (literal[0] === '+');
  const goal = signed(invariant.forbids, invariant.unless);
  const candidates = possible(all, isInitial);
  const clashes = createClashTest(candidates, isInitial);
  const sound = clashes(goal) ? [] : candidates.filter((move) => !clashes(needsOf(move)));
  const moves = possible(sound, isInitial);
  const making = movesBy(moves, makesOf);
  const wanted = new Set(goal);
  const helpful = new Set<Move>();
  for (const literal of wanted) {
    for (const move of making(literal)) {
      helpful.add(move);
      for (const need of needsOf(move)) wanted.add(need);
    }
  }

  const facts = new Set([...wanted].map((literal) => literal.slice(1)));
  const numbers = new Map([...facts].map((fact, at) => [fact, 2 * at]));
  const numbered = (literals: string[]) =>
    literals.flatMap((literal) => {
      const number = numbers.get(literal.slice(1));
      return number === undefined ? [] : [number + Number(literal[0] === '-')];
    });
  const matters = (fact: string) => facts.has(fact);
  const transitions = moves
    .filter((move) => helpful.has(move))
    .map((move) => ({
      needs: numbered(needsOf(move)),
      makes: numbered(makesOf(move)),
      spend: move.spend,
      move: { ...move, adds: move.adds.filter(matters), removes: move.removes.filter(matters) },
    }));
  let spenders = 0;
  return {
    facts: facts.size,
    grants,
    start: numbered(signed(from)),
    goal: numbered(goal),
    transitions: uniqueBy(transitions, ({ needs, makes, spend }) =>
      spend ? `${spenders++}` : `${needs.join()}>${makes.join()}`,
    ),
  };
}
