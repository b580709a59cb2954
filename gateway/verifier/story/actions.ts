import type { LockName } from '../../contract/locks.ts';
import type { AuditEvent, EventOf } from '../../contract/event.ts';
import { mayApprove } from '../../formats/role-rules.ts';
import { failAt } from '../checks.ts';
import { followApprovals, type Card } from './approvals.ts';
import type { People } from './people.ts';

interface ActionState extends Card {
  session?: string;
  /** Absent if the action began out of view. */
  call?: Pick<EventOf<'call'>, 'tier' | 'verdict' | 'rule' | 'policy'>;
  parkedInView?: true;
  approved: boolean;
  stage: 'waiting' | 'dispatched' | 'in_review';
}

export interface Rules {
  locked?: LockName[];
  policy?: EventOf<'policy.set'>;
  catalog?: string;
}

function allowsSelfApproval({ policy, locked }: Rules): boolean {
  return policy?.selfApproval === true && !locked?.includes('selfApproval');
}

/** Follows each write from its call to its outcome. It holds only those that are unfinished. */
export function followActions(
  workspace: string,
  people: People,
  rules: Rules,
  beginsLate: boolean,
) {
  const approvals = followApprovals(workspace, people);
  const open = new Map<string, ActionState>();
  /** So that one signature cannot be made to cover a second run. */
  const spent = new Set<string>();
  const counts = { approvals: 0, selfApprovals: 0, preApproved: 0, outOfView: 0, outcomes: 0 };

  function stateOf({ seq, action = '', session }: AuditEvent): ActionState {
    let state = open.get(action);
    if (!state) {
      if (!beginsLate || spent.has(action)) {
        failAt('outcomes', seq, 'belongs to no unfinished call that was let through.');
      }
      state = { session, approved: false, stage: 'waiting' };
      open.set(action, state);
      counts.outOfView += 1;
    }
    if (state.session !== session) failAt('outcomes', seq, "is not in its call's session.");
    return state;
  }

  function cardOf(event: EventOf<'action.approved' | 'action.preapproved'>): ActionState {
    const state = stateOf(event);
    if (!state.call) state.digest ??= event.digest;
    if (state.stage === 'in_review') failAt('approvals', event.seq, 'approves a closed card.');
    state.approved = true;
    return state;
  }

  function needsApproval({ call, parkedInView }: ActionState): boolean {
    if (parkedInView) return true;
    if (!call || (call.verdict === 'allow' && call.tier < 3)) return false;
    // A call is decided again after its preview, by which time a new policy may let it through.
    const askedByPolicy = call.tier < 3 || call.rule.startsWith('rule:');
    return !askedByPolicy || call.policy === rules.policy?.hash;
  }

  function dispatch(event: EventOf<'action.dispatched'>): void {
    const state = stateOf(event);
    if (state.stage === 'in_review') failAt('outcomes', event.seq, 'runs an action under review.');
    if (needsApproval(state) && !state.approved) {
      failAt('approvals', event.seq, 'runs a change that needed an approval and has none.');
    }
    if ((state.call || state.digest) && event.digest !== state.digest) {
      failAt('approvals', event.seq, 'runs something other than the card that was approved.');
    }
    state.stage = 'dispatched';
  }

  function checkExecuted(event: EventOf<'action.finished'>, state: ActionState): void {
    if (event.settled) return;
    if (state.call && state.stage !== 'dispatched') {
      failAt('outcomes', event.seq, 'says that an action ran which was never sent.');
    }
    if (!event.commitments?.result) failAt('outcomes', event.seq, 'commits to no result.');
  }

  function finish(event: EventOf<'action.finished'>): void {
    const { seq, action = '', status, actor } = event;
    counts.outcomes += 1;
    if (status === 'compensated') {
      if (open.has(action)) failAt('outcomes', seq, 'undoes an action that had not finished.');
      return;
    }
    const state = stateOf(event);
    if (event.settled) {
      const settler = people.users.get(actor);
      if ((state.call && state.stage !== 'in_review') || !settler || !mayApprove(settler)) {
        failAt('outcomes', seq, 'settles an action that its actor may not settle.');
      }
    }
    if (status === 'manual_review_required') return void (state.stage = 'in_review');
    if (status === 'executed') checkExecuted(event, state);
    if (state.digest) spent.add(action);
    open.delete(action);
  }

  function begin(event: EventOf<'call'>, owner: string | undefined): void {
    const { seq, action = '', session, operation, tier, verdict, rule, policy } = event;
    if (open.has(action) || spent.has(action)) failAt('sequence', seq, "repeats an action's id.");
    const call = { tier, verdict, rule, policy };
    open.set(action, { owner, operation, session, call, approved: false, stage: 'waiting' });
  }

  function follow(event: AuditEvent): void {
    switch (event.type) {
      case 'action.parked': {
        const card = { digest: event.digest, parkedInView: true, approved: false };
        return void Object.assign(stateOf(event), card);
      }
      case 'action.approved':
        approvals.checkApproval(event, cardOf(event), allowsSelfApproval(rules));
        counts.approvals += 1;
        if (event.basis === 'self') counts.selfApprovals += 1;
        return;
      case 'action.preapproved':
        counts[approvals.useGrant(event, cardOf(event)) ? 'preApproved' : 'outOfView'] += 1;
        return;
      case 'action.returned': {
        const card = { parkedInView: true, approved: false, stage: 'waiting' };
        return void Object.assign(stateOf(event), card);
      }
      case 'action.dispatched':
        return dispatch(event);
      case 'action.finished':
        return finish(event);
      case 'grant.given':
        return approvals.checkGrant(event);
      case 'grant.revoked':
        return approvals.revoke(event.grant);
    }
  }

  /** Whether an approved action is now running under this event's action id. */
  function isRunningApproved(event: AuditEvent): boolean {
    const state = open.get(event.action ?? '');
    if (!state?.call) return beginsLate;
    return state.stage === 'dispatched' && state.approved;
  }

  const inReview = () => [...open.values()].filter(({ stage }) => stage === 'in_review').length;
  return { counts, begin, follow, isRunningApproved, inReview, doubts: approvals.doubts };
}
