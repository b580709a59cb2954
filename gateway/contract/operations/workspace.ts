import { z } from 'zod';
import { cell } from '../json.ts';
import { locks } from '../locks.ts';
import { count, digest, filePath, id, instant, note, nothing, plainName } from '../names.ts';
import { inPerson, live, read } from '../operation.ts';
import { policy, preset } from '../policy.ts';
import { profile } from '../profile.ts';
import { ADMINS, AUDITORS, EVERYONE } from '../roles.ts';

const system = 'workspace';
const administration = { system, roles: ADMINS, administration: true } as const;

export const policyOperations = {
  'policy.get': read({
    summary: 'The policy in force, or an earlier revision, and who wrote each.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: z.strictObject({ revision: count.optional() }),
    result: z.strictObject({
      revision: count,
      policy,
      history: z.array(
        z.strictObject({ revision: count, hash: digest, author: z.string(), at: instant }),
      ),
    }),
  }),
  'policy.set': live({
    summary: 'Revise the policy. What you leave out stays; a preset sets only its three switches.',
    ...administration,
    // Exempt, or a rule that denies it could never be taken back.
    exempt: true,
    commitClass: 'policy_change',
    reversible: true,
    input: policy.partial().extend({ preset: preset.optional() }),
    result: z.strictObject({ revision: count }),
  }),
};

export const controlOperations = {
  'workspace.status': read({
    summary: 'The state of the workspace and its switches.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: nothing,
    result: z.strictObject({
      workspace: id,
      stopped: z.boolean(),
      agentEnabled: z.boolean(),
      selfApproval: z.boolean(),
      /** The setting that decides `selfApproval`, for the banner to name. */
      selfApprovalSetting: z.string(),
      preApprovals: z.boolean(),
      /** What is locked off on this machine, and by what. */
      locks,
      /** Self-approval is off and only one person can approve: how a second can be enrolled. */
      needsSecondApprover: z.enum(['at_setup', 'with_recovery_code']).optional(),
      /** The clock jumped forward, and nothing is deleted until `clock.confirm`. */
      clockUnconfirmed: z.boolean(),
      idleLockMinutes: count,
      waiting: count,
      inManualReview: count,
    }),
  }),
  'workspace.profile': read({
    summary:
      "The signed profile that the workspace was set up from: its signer's fingerprint and its people.",
    system,
    roles: AUDITORS,
    input: nothing,
    result: z.strictObject({
      profile: profile.omit({ policy: true }).extend({ signer: digest }).optional(),
    }),
  }),
  'agent.enable': live({
    summary: 'Switch the local agent on.',
    ...administration,
    commitClass: 'agent_enable',
    reversible: true,
    input: nothing,
    result: nothing,
  }),
  'agent.disable': inPerson({
    summary: "Switch the local agent off at once, and close the drawer's sessions.",
    system,
    roles: ADMINS,
    exempt: true,
    urgent: true,
    input: nothing,
    result: nothing,
  }),
  'emergency.stop': inPerson({
    summary: 'Revoke every key, end generation and halt dispatch, until the stop is lifted.',
    system,
    roles: EVERYONE,
    exempt: true,
    urgent: true,
    input: z.strictObject({ reason: note.optional() }),
    result: nothing,
  }),
  'emergency.lift': live({
    summary: 'Lift the emergency stop. Revoked keys stay revoked.',
    ...administration,
    exempt: true,
    commitClass: 'stop_lift',
    reversible: false,
    input: nothing,
    result: nothing,
  }),
  'clock.confirm': inPerson({
    summary: 'Confirm that the clock is right after a forward jump, so that retention resumes.',
    system,
    roles: ADMINS,
    input: nothing,
    result: nothing,
  }),
  'value.reveal': read({
    summary: 'The value behind a masked reference, for a person who may read it.',
    system,
    roles: EVERYONE,
    input: z.strictObject({ kb: plainName, reference: z.string().max(100) }),
    result: z.strictObject({ value: cell }),
  }),
};

export const backupOperations = {
  'workspace.backup': inPerson({
    summary: 'Copy the whole workspace, at one log position, into a new folder.',
    system,
    roles: ADMINS,
    exempt: true,
    idempotent: false,
    paths: ['path'],
    input: z.strictObject({ path: filePath }),
    result: z.strictObject({ path: z.string(), events: count }),
  }),
};
