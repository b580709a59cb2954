import type { Model } from './build-model.ts';
import { calledFact, FACT, readFact, wroteFact } from './facts.ts';
import type { PlacedWorld } from './read-world.ts';

/** A misspelt fact is never true, so whatever hangs on it would seem to be out of reach. */
export function unmadeFacts(world: PlacedWorld, { meanings, events, initial }: Model): string[] {
  const outcomes = [...meanings.values()].flatMap(({ outcome, actions }) =>
    [outcome ?? [], actions].flat(),
  );
  const made = new Set([
    ...Object.values(FACT),
    ...initial,
    ...[...meanings.keys()].map(calledFact),
    ...Object.keys(world.resources).flatMap((name) => [readFact(name), wroteFact(name)]),
    ...[...outcomes, ...events].flatMap(({ adds }) => adds),
    ...Object.values(world.invariants).flatMap(({ from = [] }) => from),
  ]);
  type Uses = Partial<Record<'requires' | 'unless' | 'removes' | 'forbids', string[]>>;

  return (['operations', 'actions', 'invariants'] as const).flatMap((section) =>
    Object.entries<Uses>(world[section]).flatMap(([name, uses]) =>
      (['requires', 'unless', 'removes', 'forbids'] as const).flatMap((key) =>
        (uses[key] ?? [])
          .filter((fact) => !made.has(fact))
          .map((fact) => `${world.placeOf(section, name, key)}: nothing makes ${fact} true.`),
      ),
    ),
  );
}
