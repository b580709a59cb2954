import { ensureBuilt, TARGETS } from '../build/ensure-built.ts';

/** Builds the targets that are named, or all of them. */
export function run(args: string[]): Promise<void> {
  const named = TARGETS.filter((target) => args.includes(target));
  if (named.length < args.length) throw new Error(`The targets are ${TARGETS.join(', ')}.`);
  return ensureBuilt(named.length > 0 ? named : TARGETS);
}
