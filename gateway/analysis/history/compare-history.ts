import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '../../contract/catalog.ts';
import { ANALYSIS_LIMITS } from '../../contract/limits.ts';
import type { Operation } from '../../contract/operation.ts';
import type { HistoryComparison } from '../../contract/operations/analysis.ts';
import type { Policy } from '../../contract/policy.ts';
import { EVERYONE, scope } from '../../contract/roles.ts';
import { decide } from '../../kernel/policy/decide.ts';
import type { PolicyInForce, Principal, Proposed } from '../../kernel/policy/decision.ts';
import { principalOf } from '../inputs/calls-for.ts';
import { atItsLoosest, standingOf } from '../standing.ts';
import type { PastCall } from './past-calls.ts';

/** Any other refusal, such as of a bad input or a missing role, is the same under every policy. */
const POLICY_REFUSAL = /^(rule:\d+|rule_error|allow_list|intake_folder)$/;

/** Its rights are not in question: the call got as far as the policy. */
function pastPrincipal({ session, record }: PastCall): Principal {
  if (!session) return { kind: 'person', roles: EVERYONE };
  const grants = record?.grant && record.commitClass ? [{ commitClass: record.commitClass }] : [];
  const agent = { kb: session.kb, roles: [...EVERYONE], scopes: scope.options, grants };
  return principalOf(agent, session.tainted);
}

/** All of a policy that could bear on a call of this operation by this caller. */
function bearing(policy: PolicyInForce, { event, session }: PastCall, { kind }: Operation) {
  const named = policy.rulesFor.get(event.operation)?.map(({ rule }) => rule) ?? [];
  const others = session ? 'people' : 'agents';
  const rules = (kind === 'plan' ? policy.rules : named).filter(({ who }) => who !== others);
  const { allowListFor, draftsNeedApproval, preApprovals, selfApproval, intakeFolders } = policy;
  const switches = [draftsNeedApproval, preApprovals, selfApproval, intakeFolders];
  return { rules, allowListFor, switches: kind === 'read' || !session ? [] : switches };
}

/** The call as it was made, or one that must be decided alike, or nothing if its input is needed. */
function proposalOf(past: PastCall, operation: Operation, policies: PolicyInForce[]) {
  const { event, record, session } = past;
  if (record?.frozen) return { ...record.frozen, objectsTouched: record.objectsTouched };
  const rules = policies.flatMap((policy) => bearing(policy, past, operation).rules);
  const asks = rules.some(
    ({ when = [], effect }) =>
      effect === 'limit_objects' || when.some(({ argument }) => !session || argument !== 'kb'),
  );
  if (asks || operation.kind === 'plan' || operation.escalate) return undefined;
  if (session && operation.paths) return undefined;
  const call = { operation: event.operation, input: session ? { kb: session.kb } : {} };
  return { call, steps: [call] } satisfies Proposed;
}

/** Decides recent calls again, under the policy and catalog in force, and under the proposed ones. */
export async function compareHistory(
  calls: AsyncIterable<PastCall>,
  catalog: Catalog,
  current: Policy,
  proposed: Policy,
  proposedCatalog = catalog,
): Promise<HistoryComparison> {
  const [was, is] = [atItsLoosest(current, catalog), atItsLoosest(proposed, proposedCatalog)];
  const comparison: HistoryComparison = { compared: 0, different: 0, calls: [], notReplayed: [] };
  const skipped = new Map<string, number>();
  const affected = new Map<string, boolean>();

  function isAffected(past: PastCall, operation: Operation): boolean {
    const { verdict, rule } = past.event;
    if (operation.exempt || (verdict === 'deny' && !POLICY_REFUSAL.test(rule))) return false;
    if (proposedCatalog.get(past.event.operation) !== operation) return true;
    const key = `${past.event.operation} ${!past.session}`;
    const differs =
      affected.get(key) ??
      !isDeepStrictEqual(bearing(was, past, operation), bearing(is, past, operation));
    affected.set(key, differs);
    return differs;
  }

  for await (const past of calls) {
    const { operation: name, action = '', at } = past.event;
    const operation = catalog.get(name);
    if (operation && isAffected(past, operation)) {
      const proposal = proposalOf(past, operation, [was, is]);
      if (!proposal) {
        skipped.set(name, (skipped.get(name) ?? 0) + 1);
        continue;
      }
      const caller = pastPrincipal(past);
      const before = standingOf(decide(proposal, caller, was, catalog));
      const after = standingOf(decide(proposal, caller, is, proposedCatalog));
      if (before !== after && ++comparison.different <= ANALYSIS_LIMITS.cardLines) {
        const by = past.session ? 'agent' : 'person';
        comparison.calls.push({ action, at, operation: name, by, before, after });
      }
    }
    comparison.compared += 1;
  }
  comparison.notReplayed = [...skipped].map(([operation, calls]) => ({ operation, calls }));
  return comparison;
}
