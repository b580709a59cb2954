import type { DiffEntry } from '../../contract/action.ts';
import type { InputOf } from '../../contract/catalog.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Caller, Handlers } from '../../contract/handlers.ts';
import type { userOperations } from '../../contract/operations/identity.ts';
import type { Role } from '../../contract/roles.ts';
import { mayApprove } from '../../formats/role-rules.ts';
import type { Core } from '../core.ts';
import { stretch, type Stretched } from '../secrets/keyring.ts';
import { changePassphrase } from './change-passphrase.ts';
import { checkNameIsFree, enrol, freshKeys, issueRecoveryCode } from './enrol.ts';
import { departures } from './listed-people.ts';
import type { User } from './users.ts';

type Rights = { roles: Role[]; groups: string[]; disabled: boolean };

function rightsOf({ roles, groups, disabled }: User): Rights {
  return { roles, groups, disabled };
}

function shown(user: User) {
  return { id: user.id, name: user.name, ...rightsOf(user), provisional: user.provisional };
}

function rightsDiff(name: string, before: Rights | undefined, after: Rights): DiffEntry[] {
  const line = (subject: string, show: (rights: Rights) => string) => ({
    subject: `${name}: ${subject}`,
    before: before ? show(before) : null,
    after: show(after),
  });
  return [
    line('roles', ({ roles }) => roles.join(', ')),
    line('reader groups', ({ groups }) => groups.join(', ') || 'none'),
    line('account', ({ disabled }) => (disabled ? 'disabled' : 'enabled')),
  ].filter((entry) => entry.before !== entry.after);
}

export function userHandlers(core: Core): Handlers<typeof userOperations> {
  const { ledger, log, users, signIns, sessions } = core;
  const stretched = (passphrase: string) => stretch(passphrase, core.scryptCost);

  function checkAnAdminRemains(changed: User): void {
    const after = users.all().map((user) => (user.id === changed.id ? changed : user));
    if (after.some((user) => !user.disabled && user.roles.includes('admin'))) return;
    throw new SallyportError('conflict', `${changed.name} is the only admin. Add another first.`);
  }

  function updated({ name, ...rights }: InputOf<'user.update'>): User {
    const user = users.named(name);
    const { roles = user.roles, groups = user.groups, disabled = user.disabled } = rights;
    const changed = { ...user, roles, groups, disabled };
    checkAnAdminRemains(changed);
    return changed;
  }

  function cutOff({ id }: User, actor: string): Promise<void> {
    signIns.end(({ userId }) => userId === id);
    return sessions.closeWhere(({ owner }) => owner === id, 'user_disabled', actor);
  }

  function saveRights(user: User, { actor, actionId }: Caller): void {
    users.save(user, { actor, action: actionId });
    if (user.disabled) ledger.afterCommit(() => core.inBackground(cutOff(user, actor)));
  }

  /** The code is used up: it is replaced in the same commit as the change that it allowed. */
  async function withRecoveryCode(
    purpose: 'reset_passphrase' | 'enrol_approver',
    passphrase: string,
    { actor, actionId: action }: Caller,
    change: (passphrase: Stretched) => void,
  ) {
    const used = core.settings.get().recovery;
    const key = await stretched(passphrase);
    return ledger.commit(() => {
      if (core.settings.get().recovery !== used) {
        throw new SallyportError('unauthenticated', 'That recovery code has just been used.');
      }
      log.append({ event: { type: 'recovery.used', purpose }, actor, action });
      change(key);
      ledger.afterCommit(core.signCheckpoint);
      return { recoveryCode: issueRecoveryCode(core) };
    });
  }

  return {
    'user.current': (_, { user }) => shown(users.named(user.name)),
    'user.list': () => ({ users: users.all().map(shown) }),

    'user.create': {
      prepare: ({ passphrase }) => stretched(passphrase),
      state: ({ name }) => users.find(name)?.id ?? null,
      preview({ name, roles, groups = [] }) {
        checkNameIsFree(core, name);
        const rights = { roles, groups, disabled: false };
        return {
          description: `Add the user ${name}, as ${roles.join(', ')}.`,
          diff: rightsDiff(name, undefined, rights),
          warnings: [
            ...(mayApprove(rights)
              ? [
                  `${name} will be able to approve changes. Until they replace this passphrase, whoever knows it can sign as them, and evidence flags their approvals.`,
                ]
              : []),
            ...departures(core.settings.get().profile, { name, roles, groups }),
          ],
        };
      },
      apply({ name, roles, groups }, { actor, actionId }, passphrase: Stretched) {
        const by = core.actions.get(actionId)?.approval?.basis === 'setup' ? 'setup' : undefined;
        const newcomer = { name, roles, groups, passphrase, provisional: true };
        enrol(core, newcomer, { actor, action: actionId, by });
        return { user: name };
      },
    },

    'user.update': {
      state: ({ name }) => rightsOf(users.named(name)),
      preview(input) {
        const after = updated(input);
        const diff = rightsDiff(after.name, users.named(input.name), after);
        if (diff.length === 0) throw new SallyportError('invalid_input', 'That changes nothing.');
        const warnings = after.disabled ? [] : departures(core.settings.get().profile, after);
        return { description: `Change what ${after.name} may do.`, diff, warnings };
      },
      apply(input, caller) {
        const user = updated(input);
        saveRights(user, caller);
        return { user: user.name };
      },
      restore: ({ name }, before: Rights, caller) =>
        saveRights(updated({ name, ...before }), caller),
    },

    async 'user.disable'({ name }, { actor, actionId: action }) {
      const user = updated({ name, disabled: true });
      users.bar(user.id);
      const save = () =>
        users.save({ ...users.named(name), disabled: true }, { actor, action, by: 'disabling' });
      await Promise.all([ledger.insist(save), cutOff(user, actor)]);
      return {};
    },

    'user.change_passphrase': (input, caller) =>
      changePassphrase(core, input, caller).then(() => ({})),

    'user.sign_out'(_, caller) {
      signIns.end(({ id }) => id === caller.signIn);
      return {};
    },

    'recovery.reset_passphrase': ({ name, passphrase }, caller) =>
      withRecoveryCode('reset_passphrase', passphrase, caller, (key) => {
        const user = users.named(name);
        const change = { actor: caller.actor, action: caller.actionId, by: 'recovery' } as const;
        // The code does not say who holds it, so only a lone user is known to have typed their own.
        const provisional = users.all().length > 1;
        users.save({ ...user, ...freshKeys(core, user.id, key), provisional }, change);
        ledger.afterCommit(() => core.inBackground(cutOff(user, caller.actor)));
      }),

    'recovery.enrol_approver': ({ name, passphrase }, caller) =>
      withRecoveryCode('enrol_approver', passphrase, caller, (key) => {
        if (core.policies.inForce().selfApproval || users.hasSecondApprover()) {
          throw new SallyportError('conflict', 'A card can be approved here: use user.create.');
        }
        const change = { actor: caller.actor, action: caller.actionId, by: 'recovery' } as const;
        enrol(core, { name, roles: ['approver'], passphrase: key, provisional: true }, change);
      }),
  };
}
