import type { Clock } from '../clock.ts';
import type { CompiledPolicy } from './compile-policy.ts';

export type RateCounter = ReturnType<typeof createRateCounter>;

/** Sliding windows, in memory. A rule keeps its count through a revision if it keeps its name. */
export function createRateCounter(clock: Clock, policy: () => CompiledPolicy) {
  const windows = new Map<string, number[]>();

  function windowOf(who: string, ruleIndex: number): number[] {
    const rule = policy().rules[ruleIndex];
    if (rule?.effect !== 'limit_rate') return [];
    const key = `${who}:${rule.name}`;
    const times = windows.get(key) ?? [];
    windows.set(key, times);
    const nowMs = clock.now();
    const firstRecent = times.findIndex((at) => Math.abs(nowMs - at) < rule.perSeconds * 1000);
    times.splice(0, firstRecent < 0 ? times.length : firstRecent);
    return times;
  }

  return {
    recent: (who: string, ruleIndex: number) => windowOf(who, ruleIndex).length,
    count(who: string, ruleIndexes: readonly number[]): void {
      for (const index of ruleIndexes) windowOf(who, index).push(clock.now());
    },
  };
}
