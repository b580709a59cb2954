import path from 'node:path';
import type { z } from 'zod';
import type { Catalog } from '../../contract/catalog.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Caller, Handlers } from '../../contract/handlers.ts';
import { checkUnlocked } from '../../contract/locks.ts';
import type { policyOperations } from '../../contract/operations/workspace.ts';
import { PRESETS, type Policy, type Rule } from '../../contract/policy.ts';
import { digestOf } from '../../formats/digest.ts';
import { policyDiff, policyWarnings } from '../../formats/policy-diff.ts';
import { isoTime } from '../clock.ts';
import type { Core } from '../core.ts';
import { realPathOutside } from '../gate/paths.ts';
import { compilePolicy, matchesOperation, systemsOf } from './compile-policy.ts';
import { unmetRules } from './unmet-rules.ts';

type Revision = z.output<(typeof policyOperations)['policy.set']['input']>;

/** Who a rule is for, and what it does to them, may change. What it names and asks was checked. */
function withoutChecked(rules: Rule[], checked: Rule[]): Rule[] {
  const subjectOf = ({ systems, operations, when }: Rule) =>
    digestOf({ systems, operations, when });
  const known = new Set(checked.map(subjectOf));
  return rules.filter((rule) => !known.has(subjectOf(rule)));
}

/**
 * A misspelt name in a deny rule would deny nothing, and nobody would notice. A rule that was
 * `checked` before may name a tool that has since gone, and applies again if that comes back.
 */
export function checkRules(
  { catalog }: Pick<Core, 'catalog'>,
  rules: Rule[],
  checked: Rule[] = [],
): void {
  const fresh = new Set(withoutChecked(rules, checked));
  const systems = new Set(['connector', ...[...catalog.values()].flatMap(systemsOf)]);
  const isOperation = (pattern: string) =>
    [...catalog.keys()].some((name) => matchesOperation(pattern, name));
  for (const [index, rule] of rules.entries()) {
    const { name } = rule;
    const unknown =
      rule.systems?.find((system) => !systems.has(system)) ??
      rule.operations?.find((pattern) => !isOperation(pattern));
    if (unknown !== undefined && fresh.has(rule)) {
      throw new SallyportError('invalid_input', `Rule "${name}": the catalog has no ${unknown}.`);
    }
    if (rules.findIndex((other) => other.name === name) < index) {
      throw new SallyportError('invalid_input', `Two rules are named "${name}".`);
    }
  }
}

/** For a policy that does not come by a card. */
export function checkRulesCanHold(policy: Policy, catalog: Catalog): void {
  checkRules({ catalog }, policy.rules);
  const [unmet] = unmetRules(compilePolicy(policy, catalog), catalog);
  if (unmet) throw new SallyportError('invalid_input', unmet);
}

export function withRevision(current: Policy, { preset, ...changes }: Revision): Policy {
  const { selfApproval, draftsNeedApproval, preApprovals } = preset ? PRESETS[preset] : current;
  return { ...current, selfApproval, draftsNeedApproval, preApprovals, ...changes };
}

export function policyHandlers(core: Core): Handlers<typeof policyOperations> {
  const { policies } = core;

  function intakeFolder(folder: string): string {
    if (path.isAbsolute(folder)) return realPathOutside(core.home, folder);
    throw new SallyportError('invalid_input', `Give the intake folder's whole path: ${folder}.`);
  }

  function revised(changes: Revision): Policy {
    const current = policies.latest().policy;
    const policy = withRevision(current, changes);
    if (policy.selfApproval && !current.selfApproval) checkUnlocked(core.locks, 'selfApproval');
    if (current.selfApproval && !policy.selfApproval && !core.users.hasSecondApprover()) {
      const message =
        'With self-approval off nobody could approve your cards. Add an approver first.';
      throw new SallyportError('conflict', message);
    }
    const given = changes.rules ?? [];
    const checked = policies.history().flatMap((earlier) => earlier.policy.rules);
    checkRules(core, given, checked);
    const fresh = compilePolicy({ ...policy, rules: withoutChecked(given, checked) }, core.catalog);
    const [unmet] = unmetRules(fresh, core.catalog);
    if (unmet) throw new SallyportError('invalid_input', unmet);
    return { ...policy, intakeFolders: policy.intakeFolders.map(intakeFolder) };
  }

  function revise(input: Revision, { actor, user, actionId }: Caller): number {
    return policies.revise(revised(input), { actor, name: user.name, action: actionId });
  }

  return {
    'policy.get'({ revision = policies.latest().revision }) {
      const history = policies.history();
      const policy = history.find((entry) => entry.revision === revision)?.policy;
      if (!policy) throw new SallyportError('not_found', `There is no revision ${revision}.`);
      const entries = history.map(({ policy, atMs, ...rest }) => ({ ...rest, at: isoTime(atMs) }));
      return { revision, policy, history: entries };
    },

    'policy.set': {
      state: () => policies.latest().policy,
      preview(input) {
        const [before, after] = [policies.latest().policy, revised(input)];
        const diff = policyDiff(before, after);
        if (diff.length === 0) throw new SallyportError('invalid_input', 'That changes nothing.');
        return { description: 'Revise the policy.', diff, warnings: policyWarnings(before, after) };
      },
      review: async (input, restored?: Policy) =>
        (await core.reviewPolicy?.(restored ?? revised(input))) ?? { warnings: [] },
      apply: (input, caller) => ({ revision: revise(input, caller) }),
      restore: (_, before: Policy, caller) => void revise(before, caller),
    },
  };
}
