import { SallyportError } from '../contract/errors.ts';
import type { Notice } from '../contract/notice.ts';
import { ownerFilter } from './approval/present.ts';
import type { Core } from './core.ts';
import type { Identity } from './identity/identify.ts';
import { viewFor } from './release/view.ts';

/** A person hears only of what they could look up, and only while they are signed in. */
export function subscribe(core: Core, identity: Identity, listener: (notice: Notice) => void) {
  if (identity.kind !== 'person')
    throw new SallyportError('denied', 'Notices are for people only.');
  const { signIn = '' } = identity;

  async function hearAlert(notice: Extract<Notice, { type: 'alert' }>, groups: string[]) {
    const { forbiddenSources } = viewFor(await core.labels(notice.kb), groups, false);
    if (!notice.sources.some((id) => forbiddenSources.includes(id))) listener(notice);
  }

  const stop = core.notices.listen((notice, owner) => {
    const user = core.users.get(identity.user.id);
    if (!user || user.disabled || !core.signIns.get(signIn)) return stop();
    if (notice.type === 'alert') return void hearAlert(notice, user.groups).catch(() => undefined);
    if (notice.type === 'drawer' || notice.type === 'session') {
      owner = core.sessions.get(notice.session)?.owner ?? '';
    }
    // A conversation holds data from its owner's view, so no role oversees it.
    const isOverseer = notice.type !== 'drawer' && ownerFilter(user) === null;
    if (owner === undefined || owner === user.id || isOverseer) listener(notice);
  });
  return stop;
}
