import type { Catalog } from '../contract/catalog.ts';
import { standing, type Standing } from '../contract/operations/analysis.ts';
import type { Policy } from '../contract/policy.ts';
import { compilePolicy } from '../kernel/policy/compile-policy.ts';
import type { Decision, PolicyInForce } from '../kernel/policy/decision.ts';

/** The stop and the agent's switch can be changed back at any time, so they count for nothing. */
export function atItsLoosest(policy: Policy, catalog: Catalog): PolicyInForce {
  return { ...compilePolicy(policy, catalog), stopped: false, agentEnabled: true };
}

export function standingOf(decision: Decision): Standing {
  if (decision.verdict === 'deny') return 'denied';
  if (decision.verdict === 'needs_approval') return 'needs_approval';
  return decision.grant ? 'pre_approvable' : 'runs';
}

export function isLooser(before: Standing, after: Standing): boolean {
  return standing.options.indexOf(after) > standing.options.indexOf(before);
}
