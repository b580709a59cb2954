import { SallyportError } from '../../contract/errors.ts';
import type { EventBody } from '../../contract/event.ts';
import { ADMINS } from '../../contract/roles.ts';
import { holdsAny } from '../../formats/role-rules.ts';
import type { Core } from '../core.ts';
import { sendToReview } from '../dispatch/advance.ts';
import type { Identity } from '../identity/identify.ts';

type Fork = Extract<EventBody, { type: 'epoch.opened' }>;

export interface Replaced {
  head: Fork['replaced'];
  epoch: number;
}

const UNFINISHED = ['preparing', 'awaiting_approval', 'resume_pending', 'dispatching'] as const;

/**
 * The first thing written to a restored ledger. Whatever was unfinished at the backup may have
 * finished in the history that it replaces, so a person looks at each.
 */
export async function openEpoch(core: Core, { user, actor }: Identity, replaced?: Replaced) {
  if (!holdsAny(user.roles, ADMINS))
    throw new SallyportError('denied', 'Only an admin may restore.');
  const { settings, log } = core;
  await core.ledger.commit(() => {
    const epoch = Math.max(settings.get().epoch, replaced?.epoch ?? 0) + 1;
    settings.set('epoch', epoch);
    log.append({ event: { type: 'epoch.opened', epoch, replaced: replaced?.head }, actor });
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
