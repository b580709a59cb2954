import { catalog as shipped } from '../contract/catalog.ts';
import type { PolicyReview } from '../contract/operations/analysis.ts';
import type { Connector } from '../contract/operations/connectors.ts';
import type { Policy, Rule } from '../contract/policy.ts';
import { withTools } from '../formats/tool-operations.ts';
import { checkPolicy } from './check-policy.ts';
import { newlyPossible } from './newly-possible.ts';
import { readWorld } from './world/read-world.ts';

export interface Job {
  policy: Policy;
  /** The policy that it would replace. */
  before?: Policy;
  accepted: Rule[];
  world: string;
  depth?: number;
  /** The gate's operations. A catalog holds functions, so it cannot be sent itself. */
  operations: string[];
  connectors: Connector[];
  /** The connectors as a card would leave them. */
  proposed?: Connector[];
}

export function runJob(job: Job): PolicyReview {
  const { policy, before, accepted, world: text, depth, operations, connectors, proposed } = job;
  const current = withTools(shipped, connectors);
  const catalog = proposed ? withTools(shipped, proposed) : current;
  const world = readWorld([{ name: 'world', text }]);
  const strangers = operations.filter((name) => !catalog.has(name));
  world.unknown.push(...strangers.map((name) => `the gate's operation ${name}`));
  const check = checkPolicy({ catalog, policy, accepted, world, depth });
  return { check, newlyPossible: before && newlyPossible(catalog, before, policy, current) };
}
