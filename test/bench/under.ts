import type { BenchRow } from './run.ts';

/** A target that is a limit, with no peer. */
export function under(name: string, ours: number, limit: number, unit: string): BenchRow {
  const target = `under ${limit} ${unit}`;
  return { name, ours, peer: null, unit, ratio: null, target, met: ours < limit };
}
