import { SallyportError } from '../../contract/errors.ts';
import type { Caller } from '../../contract/handlers.ts';
import { APPROVERS } from '../../contract/roles.ts';
import { signWith } from '../../formats/crypto.node.ts';
import { mayApprove } from '../../formats/role-rules.ts';
import { approvalStatement } from '../../formats/statements.ts';
import type { Core } from '../core.ts';
import { advance } from '../dispatch/advance.ts';
import { signingKeyOf } from '../identity/identify.ts';
import { judgeAgain } from '../policy/judge.ts';
import type { ActionRecord, Approval } from './actions.ts';
import { expireCards } from './expire-cards.ts';
import { logFor, stillIn } from './finish.ts';
import { mayReadCard } from './present.ts';

export function selfApprovalSetting({ locks }: Core): string {
  return locks.selfApproval ?? 'policy.selfApproval';
}

/** How a second approver can be added, when self-approval is off and there is none. */
export function secondApproverRoute({ policies, users, settings }: Core) {
  if (policies.inForce().selfApproval || users.hasSecondApprover()) return undefined;
  return settings.get().inSetup ? 'at_setup' : 'with_recovery_code';
}

function enrolsApprover({ frozen }: ActionRecord): boolean {
  const roles = frozen?.call.operation === 'user.create' ? frozen.call.input.roles : undefined;
  return Array.isArray(roles) && APPROVERS.some((role) => roles.includes(role));
}

function basisFor(core: Core, record: ActionRecord, approverId: string): Approval['basis'] {
  if (record.owner !== approverId) return 'second_person';
  if (core.policies.inForce().selfApproval) return 'self';
  const route = secondApproverRoute(core);
  if (route === 'at_setup' && enrolsApprover(record)) return 'setup';
  const next = {
    at_setup: 'Add one first with user.create.',
    with_recovery_code: 'There is none yet: enrol one with the recovery code.',
    none: 'They can sign in and find it in the inbox.',
  }[route ?? 'none'];
  throw new SallyportError(
    'self_approval',
    `Self-approval is off (${selfApprovalSetting(core)}), so another approver must decide. ${next}`,
  );
}

export function alreadyDecided({ status, error }: ActionRecord): SallyportError {
  if (error && ['expired', 'tampered'].includes(error.code)) {
    return new SallyportError(error.code, error.message);
  }
  return new SallyportError('already_decided', `That action is not waiting: it is ${status}.`);
}

/** Inside a commit, so that two people deciding at once yield one decision. */
function sign(core: Core, record: ActionRecord, digest: string, caller: Caller): void {
  const approver = core.users.get(caller.user.id);
  if (!approver || !mayApprove(approver))
    throw new SallyportError('denied', 'You may not approve.');
  if (digest !== record.digest) {
    throw new SallyportError(
      'wrong_digest',
      "That is not this card's digest. Read the card again.",
    );
  }
  const basis = basisFor(core, record, approver.id);
  const decision = judgeAgain(core, record);
  if (decision.verdict === 'deny') {
    throw new SallyportError(decision.code, `It may no longer run. ${decision.message}`);
  }
  const statement = approvalStatement(core.settings.get().workspace, record.id, digest);
  const signature = signWith(signingKeyOf(core, caller), statement);
  const event = { type: 'action.approved', digest, signature, basis } as const;
  logFor(core, record, event, approver.id, { names: { approver: approver.name } });
  core.actions.update({
    ...record,
    status: 'resume_pending',
    approval: { approver: approver.id, signature, basis },
    decidedBy: approver.id,
    decidedMs: core.clock.now(),
  });
  if (core.settings.get().inSetup) core.settings.set('inSetup', false);
  core.ledger.afterCommit(core.signCheckpoint);
}

export async function approve(core: Core, id: string, digest: string, caller: Caller) {
  await expireCards(core);
  if (!(await mayReadCard(core, caller.user, core.actions.required(id)))) {
    throw new SallyportError('denied', 'You may not read a source that this touches.');
  }
  const isApproved = await core.ledger.commit(() => {
    const record = stillIn(core, id, 'awaiting_approval');
    if (record) sign(core, record, digest, caller);
    return record !== undefined;
  });
  if (!isApproved) throw alreadyDecided(core.actions.required(id));
  advance(core, id);
}
