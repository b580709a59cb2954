import type { Problem } from './slice.ts';
import { holds, indexBy, type Meter, type State } from './state.ts';

/**
 * How many more steps the goal needs at the very least, by the landmark cut. It pretends that
 * nothing is ever undone, finds a set of steps of which every path must take one, makes those free,
 * and counts how often it can do that.
 */
export function createLowerBound(problem: Problem, meter: Meter) {
  const { transitions, goal } = problem;
  const literals = 2 * problem.facts;
  const [makers, needers] = [indexBy(problem, 'makes'), indexBy(problem, 'needs')];
  const makes = transitions.map((transition) => transition.makes);
  const needCounts = Int32Array.from(transitions, ({ needs }) => needs.length);
  const unconditional = transitions.flatMap(({ needs }, at) => (needs.length === 0 ? [at] : []));
  const missing = new Int32Array(transitions.length);
  /** For each transition, the need that was the last to be met. */
  const lastNeed = new Int32Array(transitions.length);
  const isFree = new Uint8Array(transitions.length);
  const distance = new Float64Array(literals);
  const isNearGoal = new Uint8Array(literals);

  /** Spreads out from the state, and returns the part of the goal that is reached last. */
  function farthest(state: State): number {
    missing.set(needCounts);
    distance.fill(Infinity);
    let [now, next, level]: [number[], number[], number] = [[], [], 0];
    function fire(at: number, need: number): void {
      lastNeed[at] = need;
      for (const literal of makes[at] ?? []) (isFree[at] ? now : next).push(literal);
    }
    for (let literal = 0; literal < literals; literal += 2) {
      now.push(holds(state, literal) ? literal : literal + 1);
    }
    for (const at of unconditional) fire(at, -1);
    for (; now.length > 0; [now, next, level] = [next, [], level + 1]) {
      for (const literal of now) {
        if (distance[literal] !== Infinity) continue;
        distance[literal] = level;
        const waiting = needers[literal] ?? [];
        meter.work += waiting.length;
        for (const at of waiting) {
          missing[at] = (missing[at] ?? 0) - 1;
          if (missing[at] === 0) fire(at, literal);
        }
      }
      meter.work += now.length;
    }
    return goal.reduce((far, one) => ((distance[one] ?? 0) > (distance[far] ?? 0) ? one : far));
  }

  /** Frees every step that enters the literals from which `target` already costs nothing. */
  function cut(target: number): void {
    isNearGoal.fill(0);
    isNearGoal[target] = 1;
    const near = [target];
    const entering: number[] = [];
    for (const literal of near) {
      for (const at of makers[literal] ?? []) {
        if (missing[at] !== 0) continue;
        const need = lastNeed[at] ?? -1;
        if (!isFree[at]) entering.push(at);
        if (!isFree[at] || need < 0 || isNearGoal[need]) continue;
        isNearGoal[need] = 1;
        near.push(need);
      }
    }
    for (const at of entering) if (!isNearGoal[lastNeed[at] ?? -1]) isFree[at] = 1;
  }

  /** `Infinity` if the goal is out of reach. It stops counting once it is past `enough`. */
  return function lowerBound(state: State, enough: number): number {
    isFree.fill(0);
    for (let steps = 0; ; steps++) {
      const target = farthest(state);
      const left = distance[target] ?? 0;
      if (left === 0 || steps + left > enough) return steps + left;
      cut(target);
    }
  };
}
