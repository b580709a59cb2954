import { opposite, type Problem } from './slice.ts';
import { holds, indexBy, type Meter, type State } from './state.ts';

/**
 * Steps that do not affect each other need only be tried in one order. This picks a strong stubborn
 * set, which keeps a shortest path whenever there is one: what could make one missing part of the
 * goal; for each of those that cannot run yet, what could make one thing that it lacks; and for each
 * that can, whatever it could get in the way of, or could get in its way.
 */
export function createStubbornSet(problem: Problem, meter: Meter) {
  const { transitions, goal } = problem;
  const [makers, needers] = [indexBy(problem, 'makes'), indexBy(problem, 'needs')];
  const spenders = transitions.flatMap(({ spend }, at) => (spend ? [at] : []));
  const rivals = transitions.map(({ needs, makes, spend }) => [
    ...[...needs, ...makes].map((literal) => makers[opposite(literal)] ?? []),
    ...makes.map((literal) => needers[opposite(literal)] ?? []),
    spend ? spenders : [],
  ]);

  /** The makers of the missing literal that has the fewest. */
  function lacking(state: State, literals: readonly number[]): number[] | undefined {
    let fewest: number[] | undefined;
    for (const literal of literals) {
      const candidates = holds(state, literal) ? undefined : makers[literal];
      if (candidates && candidates.length < (fewest?.length ?? Infinity)) fewest = candidates;
    }
    return fewest;
  }

  /** The indexes of the transitions that are worth trying in a state. */
  return function worthTrying(state: State): number[] {
    const pending = new Set([lacking(state, goal) ?? []]);
    const chosen = new Set<number>();
    const runnable: number[] = [];
    for (const list of pending) {
      meter.work += list.length;
      for (const at of list) {
        if (chosen.has(at)) continue;
        chosen.add(at);
        const enablers = lacking(state, transitions[at]?.needs ?? []);
        if (!enablers) runnable.push(at);
        for (const more of enablers ? [enablers] : (rivals[at] ?? [])) pending.add(more);
      }
    }
    return runnable.sort((a, b) => a - b);
  };
}
