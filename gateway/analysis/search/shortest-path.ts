import { ANALYSIS_LIMITS } from '../../contract/limits.ts';
import { opposite, type Problem, type Transition } from './slice.ts';

export interface Searched {
  states: number;
  work: number;
  /** Indexes of the problem's transitions. */
  path?: number[];
  /** Every sequence up to this length was tried. Absent if all of any length were. */
  depth?: number;
  stopped?: true;
}

/** Sixteen facts to a character, then a character for each grant's uses. A string is a cheap key. */
type State = string;

function holds(state: State, literal: number): boolean {
  return ((state.charCodeAt(literal >> 5) >> ((literal >> 1) & 15)) & 1) !== (literal & 1);
}

function withLiterals(state: State, literals: readonly number[]): State {
  for (const literal of literals) {
    if (holds(state, literal)) continue;
    state = withCode(
      state,
      literal >> 5,
      state.charCodeAt(literal >> 5) ^ (1 << ((literal >> 1) & 15)),
    );
  }
  return state;
}

function withCode(state: State, at: number, code: number): State {
  return state.slice(0, at) + String.fromCharCode(code) + state.slice(at + 1);
}

function indexBy(transitions: Transition[], literals: number, key: 'needs' | 'makes'): number[][] {
  const index = Array.from({ length: literals }, (): number[] => []);
  for (const [at, transition] of transitions.entries()) {
    for (const literal of transition[key]) index[literal]?.push(at);
  }
  return index;
}

/**
 * Steps that do not affect each other need only be tried in one order. This picks a strong stubborn
 * set, which keeps a shortest path whenever there is one: what could make one missing part of the
 * goal; for each of those that cannot run yet, what could make one thing that it lacks; and for each
 * that can, whatever it could get in the way of, or could get in its way.
 */
function createChooser({ transitions, facts }: Problem) {
  const makers = indexBy(transitions, 2 * facts, 'makes');
  const needers = indexBy(transitions, 2 * facts, 'needs');
  const spenders = transitions.flatMap(({ spend }, at) => (spend ? [at] : []));
  const rivals = transitions.map(({ needs, makes, spend }) =>
    [
      ...[...needs, ...makes].map((literal) => makers[opposite(literal)] ?? []),
      ...makes.map((literal) => needers[opposite(literal)] ?? []),
      spend ? spenders : [],
    ].filter((list) => list.length > 0),
  );
  const chosenIn = new Int32Array(transitions.length);
  let round = 0;

  /** The missing literal with the fewest makers. */
  function lacking(state: State, literals: readonly number[]): number[] | undefined {
    let fewest: number[] | undefined;
    for (const literal of literals) {
      const candidates = holds(state, literal) ? undefined : makers[literal];
      if (candidates && candidates.length < (fewest?.length ?? Infinity)) fewest = candidates;
    }
    return fewest;
  }

  return function choose(state: State, goal: readonly number[]) {
    round += 1;
    const pending = [lacking(state, goal) ?? []];
    const runnable: number[] = [];
    let work = 0;
    for (const list of pending) {
      work += list.length;
      for (const at of list) {
        if (chosenIn[at] === round) continue;
        chosenIn[at] = round;
        const enablers = lacking(state, transitions[at]?.needs ?? []);
        if (enablers) pending.push(enablers);
        else runnable.push(at);
        if (!enablers) pending.push(...(rivals[at] ?? []));
      }
    }
    return { runnable: runnable.sort((a, b) => a - b), work };
  };
}

/** Making and storing a state costs about as much as looking at this many moves. */
const SUCCESSOR_WORK = 20;

/** Breadth first, so the first path to the goal is a shortest one. */
export function shortestPath(problem: Problem, maxDepth: number, maxWork: number): Searched {
  const { transitions, goal, grants } = problem;
  const words = Math.ceil(problem.facts / 16);
  const choose = createChooser(problem);
  const isGoal = (state: State) => goal.every((literal) => holds(state, literal));
  const start = withLiterals('\0'.repeat(words + grants), problem.start);
  const cameFrom = new Map<State, [State, number] | undefined>([[start, undefined]]);
  let work = 0;

  function successor(state: State, { makes, spend }: Transition): State | undefined {
    const next = withLiterals(state, makes);
    // A step that changes no fact can only use a grant up, which never helps.
    if (next === state) return undefined;
    if (!spend) return next;
    const used = Array.from({ length: grants }, (_, at) => state.charCodeAt(words + at));
    const after = spend(used);
    return after && next.slice(0, words) + String.fromCharCode(...after);
  }

  function found(state: State): Searched {
    const path: number[] = [];
    for (let step = cameFrom.get(state); step; step = cameFrom.get(step[0])) path.unshift(step[1]);
    return { states: cameFrom.size, work, path };
  }

  if (isGoal(start)) return found(start);
  let frontier = [start];
  for (let depth = 0; frontier.length > 0; depth++) {
    const next: State[] = [];
    for (const state of frontier) {
      if (work > maxWork || cameFrom.size > ANALYSIS_LIMITS.statesPerSearch) {
        return { states: cameFrom.size, work, depth, ...(depth < maxDepth && { stopped: true }) };
      }
      const chosen = choose(state, goal);
      work += chosen.work + chosen.runnable.length * SUCCESSOR_WORK;
      for (const at of chosen.runnable) {
        const transition = transitions[at];
        const reached = transition && successor(state, transition);
        if (reached === undefined || cameFrom.has(reached)) continue;
        if (depth === maxDepth) return { states: cameFrom.size, work, depth };
        cameFrom.set(reached, [state, at]);
        if (isGoal(reached)) return found(reached);
        next.push(reached);
      }
    }
    frontier = next;
  }
  return { states: cameFrom.size, work };
}
