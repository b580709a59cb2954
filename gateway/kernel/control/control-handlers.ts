import { SallyportError } from '../../contract/errors.ts';
import type { EventBody } from '../../contract/event.ts';
import type { Caller, Handlers } from '../../contract/handlers.ts';
import type { controlOperations } from '../../contract/operations/workspace.ts';
import { mayRead } from '../../formats/card-readers.ts';
import { secondApproverRoute, selfApprovalSetting } from '../approval/approve.ts';
import { ownerFilter } from '../approval/present.ts';
import type { Core } from '../core.ts';
import { arePreApprovalsOn } from '../policy/find-grant.ts';
import { openReference } from '../release/masked-reference.ts';
import { indexOf } from '../release/view.ts';

export function controlHandlers(core: Core): Handlers<typeof controlOperations> {
  const { settings, sessions, ledger } = core;

  function record(event: EventBody, { actor, actionId }: Caller, note?: string): void {
    core.log.append({ event, actor, action: actionId, contents: { note } });
  }

  function closeDrawers({ actor }: Caller): Promise<void> {
    return sessions.closeWhere(({ kind }) => kind === 'drawer', 'revoked', actor);
  }

  function switchAgent(enabled: boolean, caller: Caller): void {
    settings.set('agentEnabled', enabled);
    record({ type: 'agent.set', enabled }, caller);
    if (!enabled) ledger.afterCommit(() => core.inBackground(closeDrawers(caller)));
  }

  return {
    'workspace.status'(_, { user }) {
      const { workspace, stopped, agentEnabled, clockUnconfirmed } = settings.get();
      const policy = core.policies.inForce();
      return {
        ...{ workspace, stopped, clockUnconfirmed },
        agentEnabled: agentEnabled && !core.locks.agent,
        locks: core.locks,
        selfApproval: policy.selfApproval,
        selfApprovalSetting: selfApprovalSetting(core),
        preApprovals: arePreApprovalsOn(policy),
        needsSecondApprover: secondApproverRoute(core),
        idleLockMinutes: policy.idleLockMinutes,
        waiting: core.actions.count('awaiting_approval', ownerFilter(user)),
        inManualReview: core.actions.count('manual_review_required', ownerFilter(user)),
      };
    },

    'workspace.profile': () => ({ profile: settings.get().profile }),

    'agent.enable': {
      state: () => settings.get().agentEnabled,
      preview: () => ({
        description: 'Switch the local agent on. It can read and draft; live changes still wait.',
        diff: [
          {
            subject: 'Local agent',
            before: settings.get().agentEnabled ? 'on' : 'off',
            after: 'on',
          },
        ],
      }),
      apply(_, caller) {
        switchAgent(true, caller);
        return {};
      },
      restore: (_, before: boolean, caller) => switchAgent(before, caller),
    },

    async 'agent.disable'(_, caller) {
      const logIt = () => record({ type: 'agent.set', enabled: false }, caller);
      await Promise.all([settings.insist('agentEnabled', false, logIt), closeDrawers(caller)]);
      return {};
    },

    async 'emergency.stop'({ reason }, caller) {
      const stopping = settings.insist('stopped', true, () => {
        settings.set('stops', settings.get().stops + 1);
        record({ type: 'stop.set', stopped: true }, caller, reason);
        ledger.afterCommit(core.signCheckpoint);
      });
      const revoking = sessions.closeWhere(() => true, 'stop', caller.actor);
      core.runs.interrupt({ by: 'stop', actor: caller.actor });
      core.notices.publish({ type: 'stop', stopped: true });
      await Promise.all([stopping, revoking]);
      return {};
    },

    'emergency.lift': {
      // A card made for one stop does not lift a later one.
      state: () => settings.get().stops,
      preview() {
        if (!settings.get().stopped) throw new SallyportError('conflict', 'The stop is not on.');
        return {
          description: 'Lift the emergency stop. Revoked keys stay revoked.',
          diff: [{ subject: 'Emergency stop', before: 'on', after: 'off' }],
        };
      },
      apply(_, caller) {
        settings.set('stopped', false);
        record({ type: 'stop.set', stopped: false }, caller);
        ledger.afterCommit(() =>
          core.notices.publish({ type: 'stop', stopped: settings.get().stopped }),
        );
        return {};
      },
    },

    'clock.confirm': (_, caller) =>
      ledger.commit(() => {
        settings.set('clockUnconfirmed', false);
        record({ type: 'clock.confirmed' }, caller);
        return {};
      }),

    async 'value.reveal'({ kb, reference }, { user }) {
      const cell = openReference(core.vault.keys().maskKey, kb, reference);
      const { fields, sources } = indexOf(await core.labels(kb));
      const source = cell && sources.get(fields.get(cell.field)?.source ?? -1);
      if (!source || !mayRead(source, user.groups)) {
        throw new SallyportError(
          'not_found',
          'That is not a reference to a value that you may read.',
        );
      }
      return { value: await core.cell(kb, cell.field, cell.row) };
    },
  };
}
