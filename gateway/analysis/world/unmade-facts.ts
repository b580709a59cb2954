import { outcomesIn, type Model } from './build-model.ts';
import { calledFact, FACT, readFact, wroteFact } from './facts.ts';
import type { PlacedWorld } from './read-world.ts';

/** A misspelt fact is never true, so whatever hangs on it would seem to be out of reach. */
export function unmadeFacts(world: PlacedWorld, model: Model): string[] {
  const { meanings, initial } = model;
  const declared = [
    ...Object.values(FACT),
    ...[...meanings.keys()].map(calledFact),
    ...Object.keys(world.resources).flatMap((name) => [readFact(name), wroteFact(name)]),
    ...outcomesIn(model).flatMap(({ adds }) => adds),
  ];
  const invariants = Object.entries(world.invariants);
  const made = new Set([
    ...declared,
    ...initial,
    ...invariants.flatMap(([, { from = [] }]) => from),
  ]);
  type Uses = Partial<Record<'requires' | 'unless' | 'removes' | 'forbids', string[]>>;

  const unmade = (['operations', 'actions', 'invariants'] as const).flatMap((section) =>
    Object.entries<Uses>(world[section]).flatMap(([name, uses]) =>
      (['requires', 'unless', 'removes', 'forbids'] as const).flatMap((key) =>
        (uses[key] ?? [])
          .filter((fact) => !made.has(fact))
          .map((fact) => `${world.placeOf(section, name, key)}: nothing makes ${fact} true.`),
      ),
    ),
  );

  // A misspelt starting fact leaves the one that was meant false.
  const known = new Set([
    ...declared,
    ...outcomesIn(model).flatMap(({ requires, unless }) => [...requires, ...unless]),
    ...invariants.flatMap(([, { forbids, unless = [] }]) => [...forbids, ...unless]),
  ]);
  const unused = (facts: string[], ...path: string[]) =>
    facts.flatMap((fact) =>
      known.has(fact) ? [] : `${world.placeOf(...path)}: nothing else names ${fact}.`,
    );
  return [
    ...unmade,
    ...unused(world.initial, 'initial'),
    ...invariants.flatMap(([name, { from = [] }]) => unused(from, 'invariants', name, 'from')),
  ];
}
