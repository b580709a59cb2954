import { ANALYSIS_LIMITS } from '../../contract/limits.ts';
import { createLowerBound } from './lower-bound.ts';
import type { Problem, Transition } from './slice.ts';
import { holds, withLiterals, type Meter, type State } from './state.ts';
import { createStubbornSet } from './stubborn-set.ts';

export interface Searched extends Meter {
  states: number;
  /** Indexes of the problem's transitions. */
  path?: number[];
  /** No path is this short. Absent if there is none of any length. */
  depth?: number;
  stopped?: true;
}

interface Visit {
  state: State;
  steps: number;
  /** The visit before it, and the transition from there. */
  from?: [Visit, number];
  isEstimated?: true;
}

/** Making and storing a state costs about as much as looking at this many moves. */
const SUCCESSOR_WORK = 100;

function successor(state: State, { makes, spend }: Transition, grants: number): State | undefined {
  const next = withLiterals(state, makes);
  // A step that changes no fact can only use a grant up, which never helps.
  if (next === state) return undefined;
  if (!spend) return next;
  const start = state.length - grants;
  const after = spend(Array.from({ length: grants }, (_, at) => state.charCodeAt(start + at)));
  return after && next.slice(0, start) + String.fromCharCode(...after);
}

function pathTo({ from }: Visit): number[] {
  return from ? [...pathTo(from[0]), from[1]] : [];
}

/**
 * A*: states wait by the least length that a path through them could have, so the first path to
 * the goal is a shortest one, and wherever the search stops it knows that there is no shorter one.
 */
export function shortestPath(problem: Problem, maxDepth: number, maxWork: number): Searched {
  const { transitions, goal, grants } = problem;
  const meter = { work: 0 };
  const worthTrying = createStubbornSet(problem, meter);
  const lowerBound = createLowerBound(problem, meter);
  const isGoal = (state: State) => goal.every((literal) => holds(state, literal));
  const start = withLiterals('\0'.repeat(Math.ceil(problem.facts / 16) + grants), problem.start);
  const fewestSteps = new Map([[start, 0]]);
  const ended = (outcome: Partial<Searched>) => ({
    ...meter,
    states: fewestSteps.size,
    ...outcome,
  });
  if (isGoal(start)) return ended({ path: [] });

  const waiting = Array.from({ length: maxDepth + 1 }, (): Visit[] => []);
  waiting[1]?.push({ state: start, steps: 0 });
  let isCutShort = false;
  for (const [length, visits] of waiting.entries()) {
    for (let visit = visits.pop(); visit; visit = visits.pop()) {
      const { state, steps } = visit;
      if (fewestSteps.get(state) !== steps) continue;
      if (meter.work > maxWork || fewestSteps.size > ANALYSIS_LIMITS.statesPerSearch) {
        return ended({ depth: length - 1, stopped: true });
      }
      // Estimated only now, as most states are never taken out again.
      const least = visit.isEstimated ? length : steps + lowerBound(state, maxDepth - steps);
      if (least > length) {
        waiting[least]?.push({ ...visit, isEstimated: true });
        isCutShort ||= least > maxDepth && least < Infinity;
        continue;
      }
      const reached = worthTrying(state).flatMap((at): Visit[] => {
        const next = transitions[at] && successor(state, transitions[at], grants);
        if (next === undefined || (fewestSteps.get(next) ?? Infinity) <= steps + 1) return [];
        fewestSteps.set(next, steps + 1);
        return [{ state: next, steps: steps + 1, from: [visit, at] }];
      });
      meter.work += reached.length * SUCCESSOR_WORK;
      const found = reached.find((next) => isGoal(next.state));
      if (found) return ended({ path: pathTo(found) });
      // Backwards, so that the catalog's first operation is the first to be taken out.
      visits.push(...reached.reverse());
    }
  }
  return ended(isCutShort ? { depth: maxDepth } : {});
}
