import { SallyportError } from '../../contract/errors.ts';
import type { EventBody } from '../../contract/event.ts';
import type { Policy } from '../../contract/policy.ts';
import { ADMINS } from '../../contract/roles.ts';
import { holdsAny } from '../../formats/role-rules.ts';
import type { Core } from '../core.ts';
import { sendToReview } from '../dispatch/advance.ts';
import type { Identity } from '../identity/identify.ts';
import type { User } from '../identity/users.ts';

type Fork = Extract<EventBody, { type: 'epoch.opened' }>;

export interface Replaced {
  head: Fork['replaced'];
  epoch: number;
  policy: Policy;
  users: Pick<User, 'id' | 'roles' | 'disabled'>[];
}

const UNFINISHED = ['preparing', 'awaiting_approval', 'resume_pending', 'dispatching'] as const;

/** An old backup must not let one admin act alone again, or bring back someone who was disabled. */
function keepRestrictions(core: Core, replaced: Replaced, by: { actor: string; name: string }) {
  const { policy } = core.policies.latest();
  if (policy.selfApproval && !replaced.policy.selfApproval) {
    core.policies.revise({ ...policy, selfApproval: false }, by);
  }
  for (const { id, disabled } of replaced.users) {
    const user = core.users.get(id);
    if (!disabled || !user || user.disabled) continue;
    core.users.save({ ...user, disabled }, { actor: by.actor, by: 'disabling' });
  }
}

/**
 * The first thing written to a restored ledger. Whatever was unfinished at the backup may have
 * finished in the history that it replaces, so a person looks at each.
 */
export async function openEpoch(core: Core, { user, actor }: Identity, replaced?: Replaced) {
  const today = replaced?.users.find(({ id }) => id === user.id) ?? { ...user, disabled: false };
  if (today.disabled || !holdsAny(user.roles, ADMINS) || !holdsAny(today.roles, ADMINS)) {
    throw new SallyportError(
      'denied',
      'Only someone who was an admin then, and is one now, may restore.',
    );
  }
  const { settings, log } = core;
  await core.ledger.commit(() => {
    const epoch = Math.max(settings.get().epoch, replaced?.epoch ?? 0) + 1;
    settings.set('epoch', epoch);
    log.append({ event: { type: 'epoch.opened', epoch, replaced: replaced?.head }, actor });
    if (replaced) keepRestrictions(core, replaced, { actor, name: user.name });
    settings.set('stopped', true);
    settings.set('stops', settings.get().stops + 1);
    // An old backup must not give the first admin a second chance to enrol an approver alone.
    settings.set('inSetup', false);
    log.append({ event: { type: 'stop.set', stopped: true }, actor });
    for (const record of UNFINISHED.flatMap(core.actions.open)) {
      sendToReview(core, record, 'It was unfinished in the backup that was restored.');
    }
  });
  await core.sessions.closeWhere(() => true, 'restore', actor);
  core.signCheckpoint();
}
