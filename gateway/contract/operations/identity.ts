import { z } from 'zod';
import { GATE_LIMITS } from '../limits.ts';
import { id, instant, nothing, plainName } from '../names.ts';
import { inPerson, live, read } from '../operation.ts';
import { ADMINS, EVERYONE, role, scope } from '../roles.ts';

const typedPassphrase = z.string().max(1024);
const newPassphrase = typedPassphrase.min(
  GATE_LIMITS.passphraseMinChars,
  `must have at least ${GATE_LIMITS.passphraseMinChars} characters`,
);
export const loginInput = z.strictObject({
  name: z.string().max(1024),
  passphrase: typedPassphrase,
});
export const newcomer = z.strictObject({ name: plainName, passphrase: newPassphrase });

const roles = z.array(role).min(1).max(role.options.length);
const groups = z.array(plainName).max(100);
export const user = z.strictObject({
  id,
  name: z.string(),
  roles,
  groups,
  disabled: z.boolean(),
  /** Someone else set their passphrase, and they have not replaced it yet. */
  provisional: z.boolean(),
});

const session = z.strictObject({
  id,
  kind: z.enum(['drawer', 'key']),
  kb: z.string(),
  /** The name that an admin gave its key. */
  client: z.string().optional(),
  owner: z.string(),
  scopes: z.array(scope),
  openedAt: instant,
  expiresAt: instant,
  closedAt: instant.optional(),
  /** The sources whose untrusted text this session, or one that it continues, was shown. */
  taintedBy: z.array(z.string()),
});

const scopes = z.array(scope).min(1).max(scope.options.length);
const minted = z.strictObject({ id, key: z.string(), scopes, expiresAt: instant });
const recoveryCode = z.strictObject({ recoveryCode: z.string() });
const system = 'workspace';
const administration = {
  system,
  roles: ADMINS,
  administration: true,
  commitClass: 'user_change',
} as const;

export const userOperations = {
  'user.current': read({
    summary: 'Who is signed in.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: nothing,
    result: user,
  }),
  'user.list': read({
    summary: 'Every user, with roles and reader groups.',
    system,
    roles: EVERYONE,
    input: nothing,
    result: z.strictObject({ users: z.array(user) }),
  }),
  'user.create': live({
    summary: 'Add a user, with a provisional passphrase for them to replace.',
    ...administration,
    reversible: false,
    secrets: ['passphrase'],
    input: newcomer.extend({ roles, groups: groups.optional() }),
    result: z.strictObject({ user: z.string() }),
  }),
  'user.update': live({
    summary: "Change a user's roles or reader groups, or enable them again.",
    ...administration,
    reversible: true,
    input: z.strictObject({
      name: plainName,
      roles: roles.optional(),
      groups: groups.optional(),
      disabled: z.boolean().optional(),
    }),
    result: z.strictObject({ user: z.string() }),
  }),
  'user.disable': inPerson({
    summary: 'Disable a user at once, ending their sign-ins and sessions.',
    system,
    roles: ADMINS,
    exempt: true,
    urgent: true,
    input: z.strictObject({ name: plainName }),
    result: nothing,
  }),
  'user.change_passphrase': inPerson({
    summary:
      'Change your own passphrase, and end your other sign-ins. Replacing a provisional one gives you a new key.',
    system,
    roles: EVERYONE,
    exempt: true,
    secrets: ['current', 'passphrase'],
    input: z.strictObject({ current: typedPassphrase, passphrase: newPassphrase }),
    result: nothing,
  }),
  'user.sign_out': inPerson({
    summary: 'End this sign-in.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: nothing,
    result: nothing,
  }),
  'recovery.reset_passphrase': inPerson({
    summary: 'With the recovery code: give a user a new passphrase and key. Issues a new code.',
    system,
    roles: [],
    recovery: true,
    exempt: true,
    secrets: ['passphrase'],
    input: newcomer,
    result: recoveryCode,
  }),
  'recovery.enrol_approver': inPerson({
    summary: 'With the recovery code: add the missing second approver. Issues a new code.',
    system,
    roles: [],
    recovery: true,
    exempt: true,
    secrets: ['passphrase'],
    input: newcomer,
    result: recoveryCode,
  }),
};

export const sessionOperations = {
  'session.open': inPerson({
    summary: 'Open an agent session on one knowledgebase. Its key is shown once.',
    system,
    roles: EVERYONE,
    idempotent: false,
    input: z.strictObject({
      kb: plainName,
      scopes: scopes.optional(),
      continues: id.optional(),
    }),
    result: minted,
  }),
  'key.create': inPerson({
    summary: 'Make a named, longer-lived key for an outside agent. It is a session like any other.',
    system,
    roles: ADMINS,
    idempotent: false,
    input: z.strictObject({
      name: plainName,
      kb: plainName,
      scopes,
      days: z.int().min(1).max(365),
    }),
    result: minted,
  }),
  'session.close': inPerson({
    summary: "Revoke a session's key and its pre-approvals. Its parked cards stay.",
    system,
    roles: EVERYONE,
    exempt: true,
    urgent: true,
    input: z.strictObject({ session: id }),
    result: nothing,
  }),
  'session.current': read({
    summary: 'The session that this key belongs to.',
    system,
    roles: EVERYONE,
    scope: 'any',
    exempt: true,
    input: nothing,
    result: session,
  }),
  'session.list': read({
    summary: 'Sessions, newest first: your own, or all for an admin or auditor.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: z.strictObject({ before: id.optional(), limit: z.int().min(1).max(1000).default(200) }),
    result: z.strictObject({ sessions: z.array(session) }),
  }),
};
