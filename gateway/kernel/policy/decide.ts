import type { Catalog } from '../../contract/catalog.ts';
import { toErrorBody, type ErrorCode } from '../../contract/errors.ts';
import { lockedMessage, lockOver } from '../../contract/locks.ts';
import type { Operation, Tier } from '../../contract/operation.ts';
import type { CompiledRule } from './compile-policy.ts';
import type {
  Decision,
  Finding,
  Objection,
  PolicyInForce,
  Principal,
  Proposed,
  ProposedStep,
} from './decision.ts';
import { findGrant } from './find-grant.ts';
import { checkReach, checkRights, unknownOperation } from './rights.ts';

export const STOPPED_MESSAGE = 'The emergency stop is on. An admin can lift it: emergency.lift.';

interface Inquiry {
  proposed: Proposed;
  principal: Principal;
  policy: PolicyInForce;
  catalog: Catalog;
  /** The operation that was called: for a plan's steps, the plan. */
  called: Operation;
  needsCount: boolean;
  counted: number[];
}

/** Pure. The gate asks it at submission, approval and dispatch. Whatever throws is denied. */
export function decide(
  proposed: Proposed,
  principal: Principal,
  policy: PolicyInForce,
  catalog: Catalog,
): Decision {
  const { call, steps } = proposed;
  const called = catalog.get(call.operation);
  if (!called) return deny(unknownOperation(call.operation), []);

  const inquiry = { proposed, principal, policy, catalog, called, needsCount: false, counted: [] };
  const findings: Finding[] = [];
  for (const step of called.kind === 'plan' ? [call, ...steps] : steps) {
    const operation = catalog.get(step.operation);
    if (!operation) return deny(unknownOperation(step.operation), findings);
    try {
      const finding = classify(step, operation, inquiry);
      findings.push(finding);
      const objection =
        checkIdentity(finding, inquiry) ??
        checkLocks(finding, inquiry) ??
        checkSwitches(finding, inquiry) ??
        applyRules(finding, inquiry);
      if (objection) return deny(objection, findings);
    } catch (error) {
      const why = toErrorBody(error).message;
      return deny(
        { rule: 'rule_error', message: `A rule could not be applied: ${why}.` },
        findings,
      );
    }
  }
  return conclude(findings, inquiry);
}

function isWrite({ kind }: Operation): boolean {
  return kind === 'write' || kind === 'plan';
}

function classify(step: ProposedStep, operation: Operation, inquiry: Inquiry): Finding {
  const escalated = operation.escalate?.(step.input);
  const tier = escalated === undefined ? operation.tier : 3;
  const commitClass = escalated ?? operation.commitClass;
  const parkedBy = operation.kind === 'write' ? whyParked(tier, inquiry) : undefined;
  const finding = { step, operation, tier, commitClass, parkedBy, mustBeSeen: false };
  raise(finding, inquiry.proposed.claimedTier ?? 1, 'claimed_tier');
  return finding;
}

function whyParked(tier: Tier, { principal: { session }, policy }: Inquiry): string | undefined {
  if (tier === 3) return 'tier_3';
  if (session?.tainted) return 'tainted_draft';
  return session && policy.draftsNeedApproval ? 'drafts_need_approval' : undefined;
}

/** Only a write has an effect to preview and approve, so only a write's tier can be raised. */
function raise(finding: Finding, tier: Tier, rule: string): void {
  if (tier < 3 || !isWrite(finding.operation)) return;
  if (finding.tier < 3 || finding.parkedBy === undefined) finding.parkedBy = rule;
  finding.tier = 3;
  finding.mustBeSeen = true;
}

function checkIdentity({ step, operation }: Finding, inquiry: Inquiry): Objection | undefined {
  const { principal, catalog, called, policy } = inquiry;
  // Taking a write back needs the same rights as making it.
  for (const name of [step.operation, ...(step.undoes ?? [])]) {
    const objection = checkRights(name, principal, catalog, called);
    if (objection) return objection;
  }
  return principal.session && checkReach(step, operation, principal.session.kb, policy);
}

function checkLocks({ step, operation }: Finding, inquiry: Inquiry): Objection | undefined {
  const { locks } = inquiry.policy;
  const { session } = inquiry.principal;
  if (!locks) return undefined;
  const message =
    lockedMessage(locks, lockOver(step.operation, operation)) ??
    lockedMessage(locks, session?.lock);
  return message === undefined ? undefined : { rule: 'locked', message };
}

function checkSwitches(
  { operation }: Finding,
  { principal, policy }: Inquiry,
): Objection | undefined {
  const isBrowsing = principal.kind === 'person' && operation.kind === 'read' && !operation.outside;
  if (policy.stopped && !operation.exempt && !isBrowsing) {
    return { rule: 'stopped', code: 'stopped', message: STOPPED_MESSAGE };
  }
  if (principal.session?.local && !policy.agentEnabled) {
    const message = 'The agent is switched off. An admin can switch it on: agent.enable.';
    return { rule: 'agent_disabled', code: 'agent_disabled', message };
  }
  return undefined;
}

function applyRules(finding: Finding, inquiry: Inquiry): Objection | undefined {
  const { step, operation } = finding;
  const { principal, policy } = inquiry;
  if (operation.exempt) return undefined;

  const others = principal.kind === 'agent' ? 'people' : 'agents';
  let isListed = policy.allowListFor === 'nobody' || policy.allowListFor === others;
  for (const compiled of policy.rulesFor.get(step.operation) ?? []) {
    if (compiled.rule.who === others || !compiled.holds(step.input)) continue;
    isListed ||= compiled.rule.effect === 'allow';
    const objection = applyRule(compiled, finding, inquiry);
    if (objection) return objection;
  }
  if (isListed) return undefined;
  return { rule: 'allow_list', message: `No rule of the policy allows this ${step.operation}.` };
}

function applyRule({ rule, index }: CompiledRule, finding: Finding, inquiry: Inquiry) {
  const id = `rule:${index}`;
  const object = (what: string, code?: ErrorCode): Objection => ({
    rule: id,
    code,
    message: `The policy's rule "${rule.name}" ${what}.`,
  });
  switch (rule.effect) {
    case 'allow':
      return undefined;
    case 'deny':
      return object(`denies this ${finding.step.operation}`);
    case 'tier_floor':
      return void raise(finding, rule.tier, id);
    case 'limit_objects': {
      // Nobody can count what an outside write touches, and doubt counts against the caller.
      if (finding.operation.outside && isWrite(finding.operation))
        return void raise(finding, 3, id);
      const touched = inquiry.proposed.objectsTouched;
      inquiry.needsCount ||= touched === undefined && isWrite(finding.operation);
      if (touched === undefined || touched <= rule.objects) return undefined;
      if (rule.beyond === 'needs_approval') return void raise(finding, 3, id);
      return object(`allows ${rule.objects} objects to be touched, and this touches ${touched}`);
    }
    case 'limit_rate': {
      const recent = inquiry.principal.recentCalls?.(index);
      if (recent === undefined) return undefined;
      inquiry.counted.push(index);
      const calls = recent + inquiry.counted.filter((counted) => counted === index).length;
      if (calls <= rule.calls) return undefined;
      return object(`allows ${rule.calls} such calls in ${rule.perSeconds} s`, 'rate_limited');
    }
  }
}

/** A plan has its highest steps' commit class, if they agree on one. */
function summarise(findings: Finding[]): { tier: Tier; commitClass: string | undefined } {
  let tier: Tier = 1;
  let commitClass: string | undefined;
  for (const finding of findings) {
    if (finding.tier < tier) continue;
    const agrees = finding.tier > tier || commitClass === undefined;
    commitClass = agrees || commitClass === finding.commitClass ? finding.commitClass : 'plan';
    tier = finding.tier;
  }
  return { tier, commitClass };
}

function deny({ rule, message, code = 'denied' }: Objection, findings: Finding[]): Decision {
  const summary = findings.length > 0 ? summarise(findings) : { tier: 3 as const };
  return { verdict: 'deny', rule, code, message, ...summary };
}

function conclude(findings: Finding[], inquiry: Inquiry): Decision {
  const { tier, commitClass } = summarise(findings);
  const { needsCount, counted, principal, policy } = inquiry;
  const parked = findings.filter(({ parkedBy }) => parkedBy !== undefined);
  const parkedBy = (parked.find((finding) => finding.tier === tier) ?? parked[0])?.parkedBy;
  const grant = parkedBy === undefined ? undefined : findGrant(parked, principal, policy);
  const verdict = parkedBy === undefined || grant ? 'allow' : 'needs_approval';
  const rule = grant ? 'pre_approval' : (parkedBy ?? `tier_${tier}`);
  return { verdict, rule, tier, commitClass, grant, needsCount, counted };
}
