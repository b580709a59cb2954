import type { CompiledPolicy } from '../../kernel/policy/compile-policy.ts';
import { problemsOf, unmetRules } from '../../kernel/policy/unmet-rules.ts';
import type { Model } from './build-model.ts';
import type { PlacedWorld } from './read-world.ts';

/** A misspelt argument or value is in no call, so its action or rule would silently not apply. */
export function unmetConditions(world: PlacedWorld, { catalog }: Model, policy: CompiledPolicy) {
  const ofActions = Object.entries(world.actions).flatMap(([name, { operation, when = [] }]) => {
    const entry = catalog.get(operation ?? '');
    return when.flatMap((condition, at) =>
      (entry ? problemsOf(condition, [entry]) : []).map(
        (problem) => `${world.placeOf('actions', name, 'when', at)}: ${name} ${problem}`,
      ),
    );
  });

  return [...ofActions, ...unmetRules(policy, catalog)];
}
