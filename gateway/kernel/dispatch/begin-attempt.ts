import { SYSTEM_ACTOR } from '../../contract/names.ts';
import { isSignedBy } from '../../formats/keys.ts';
import { mayApprove } from '../../formats/role-rules.ts';
import { approvalStatement } from '../../formats/statements.ts';
import type { ActionRecord, Approval } from '../approval/actions.ts';
import { catalogPinOf } from '../approval/build-manifest.ts';
import { expire, isExpired } from '../approval/expire-cards.ts';
import { fail, logFor, refuseRecorded, returnToInbox } from '../approval/finish.ts';
import type { Core } from '../core.ts';
import type { Frozen } from '../gate/resolve-call.ts';
import { judgeAgain } from '../policy/judge.ts';

export function nextAttempt(core: Core, record: ActionRecord): ActionRecord {
  const deadlineMs = core.clock.now() + core.attemptDeadlineMs;
  return { ...record, status: 'dispatching', attempt: record.attempt + 1, deadlineMs };
}

export function logDispatch(core: Core, record: ActionRecord): void {
  const { attempt, digest } = record;
  logFor(core, record, { type: 'action.dispatched', attempt, digest }, SYSTEM_ACTOR);
}

function stillHolds(core: Core, { id, digest = '' }: ActionRecord, approval: Approval): boolean {
  const approver = core.users.get(approval.approver);
  if (!approver || !mayApprove(approver)) return false;
  if (approval.basis === 'self' && !core.policies.inForce().selfApproval) return false;
  const statement = approvalStatement(core.settings.get().workspace, id, digest);
  return isSignedBy(approver.publicKey, statement, approval.signature);
}

/** For an attempt that is under way, and has not been sent yet. */
export function isStillAllowed(core: Core, record: ActionRecord): boolean {
  const { verdict } = judgeAgain(core, record);
  if (record.approval) return verdict !== 'deny' && stillHolds(core, record, record.approval);
  const session = record.session === undefined ? undefined : core.sessions.get(record.session);
  return verdict === 'allow' && (!session || core.sessions.isLive(session));
}

/**
 * Inside a commit, on an intact action that has not landed. Checks everything again, and returns
 * the action as `dispatching` if it may be sent. Otherwise it has moved it to where it belongs.
 */
export function beginAttempt(core: Core, record: ActionRecord, frozen: Frozen) {
  const { approval, manifest } = record;
  const decision = judgeAgain(core, record);
  if (decision.verdict === 'deny') return refuseRecorded(core, record, decision);
  if (isExpired(core, record)) return expire(core, record);
  if (manifest && manifest.catalogPin !== catalogPinOf(core, frozen)) {
    const message = 'The operation has changed since this card was made. Resubmit it.';
    return fail(core, record, { code: 'stale', message });
  }

  const isAllowedAlone =
    decision.verdict === 'allow' && !decision.needsCount && decision.grant?.id === record.grant;
  if (approval ? stillHolds(core, record, approval) : isAllowedAlone) {
    const dispatching = core.actions.update(nextAttempt(core, record));
    logDispatch(core, dispatching);
    return dispatching;
  }
  if (manifest) return returnToInbox(core, record);
  return void core.actions.update({ ...record, status: 'preparing' });
}
