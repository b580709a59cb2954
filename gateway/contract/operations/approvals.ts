import { z } from 'zod';
import { action, actionStatus, step } from '../action.ts';
import { jsonObject } from '../json.ts';
import { GATE_LIMITS } from '../limits.ts';
import { count, id, note, nothing, plainName } from '../names.ts';
import { inPerson, live, plan, read } from '../operation.ts';
import { condition } from '../policy.ts';
import { APPROVERS, EVERYONE, OPERATORS } from '../roles.ts';

const system = 'workspace';
const actions = z.strictObject({ actions: z.array(action) });

export const grantTerms = z.strictObject({
  commitClass: plainName,
  when: z.array(condition).max(20).optional(),
  uses: z.int().min(1).optional(),
});
export type GrantTerms = z.infer<typeof grantTerms>;

/** Each of these answers with the action that it decided or made, not with one of its own. */
export const decisionOperations = {
  'approval.approve': inPerson({
    summary: 'Sign a waiting card with your own key, and run it.',
    system,
    roles: APPROVERS,
    exempt: true,
    input: z.strictObject({ id, digest: z.string().max(200) }),
    result: action,
  }),
  'approval.reject': inPerson({
    summary: 'Reject a waiting card. The agent that asked is told the reason.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: z.strictObject({ id, reason: note.optional() }),
    result: action,
  }),
  'action.cancel': inPerson({
    summary: 'Withdraw an action that is preparing or waiting, or interrupt one that is running.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: z.strictObject({ id }),
    result: action,
  }),
  'action.resubmit': inPerson({
    summary: 'Make a fresh card from an expired or stale one, or replace one with an edited input.',
    system,
    roles: EVERYONE,
    input: z.strictObject({
      id,
      input: jsonObject.optional(),
      reason: note.min(1).optional().describe('In place of the reason on the old card'),
    }),
    result: action,
  }),
  'action.settle': inPerson({
    summary: 'Record what you found out about an action whose outcome was unknown.',
    system,
    roles: APPROVERS,
    exempt: true,
    input: z.strictObject({ id, outcome: z.enum(['executed', 'failed']), note: note.min(1) }),
    result: action,
  }),
};

export const inboxOperations = {
  'approval.list': read({
    summary: 'The cards that are waiting, oldest first.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: nothing,
    result: actions,
  }),
  'action.list': read({
    summary: 'Recorded actions, newest first.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: z.strictObject({
      statuses: z.array(actionStatus).optional(),
      session: id.optional(),
      before: id.optional(),
      limit: z.int().min(1).max(1000).default(100),
    }),
    result: actions,
  }),
};

export const preapprovalOperations = {
  'preapproval.request': read({
    summary: "Ask the session's owner to pre-approve one commit class. Asking grants nothing.",
    system,
    roles: OPERATORS,
    scope: 'draft',
    input: grantTerms,
    result: nothing,
  }),
  'preapproval.grant': inPerson({
    summary: 'Pre-approve one commit class for the rest of a session of your own.',
    system,
    roles: APPROVERS,
    idempotent: false,
    input: grantTerms.extend({ session: id }),
    result: z.strictObject({ grant: id }),
  }),
  'preapproval.revoke': inPerson({
    summary: 'Take a pre-approval back.',
    system,
    roles: EVERYONE,
    exempt: true,
    urgent: true,
    input: z.strictObject({ grant: id }),
    result: nothing,
  }),
  'preapproval.list': read({
    summary: "A session's pre-approvals, and those that its agent has asked for.",
    system,
    roles: EVERYONE,
    input: z.strictObject({ session: id }),
    result: z.strictObject({
      grants: z.array(grantTerms.extend({ id, used: count })),
      requests: z.array(grantTerms),
    }),
  }),
};

/** These have no handler: the gate turns each into steps for the system that they concern. */
export const compositeOperations = {
  'plan.submit': plan({
    summary: 'Several writes on one card, approved once and run all or nothing.',
    system,
    roles: OPERATORS,
    scope: 'draft',
    input: z.strictObject({ steps: z.array(step).min(1).max(GATE_LIMITS.planSteps) }),
    result: z.strictObject({ results: z.array(jsonObject) }),
  }),
  'action.undo': live({
    summary: 'Take back an action that ran. The original becomes compensated.',
    system,
    roles: OPERATORS,
    scope: 'draft',
    commitClass: 'action_undo',
    reversible: false,
    input: z.strictObject({ id }),
    result: jsonObject,
  }),
};
