import { SallyportError } from '../../contract/errors.ts';
import type { Caller, Handlers } from '../../contract/handlers.ts';
import { DAY_MS } from '../../contract/limits.ts';
import type { sessionOperations } from '../../contract/operations/identity.ts';
import { ADMINS, AUDITORS, type Role } from '../../contract/roles.ts';
import { holdsAny } from '../../formats/role-rules.ts';
import { isoTime } from '../clock.ts';
import type { Core } from '../core.ts';
import { STOPPED_MESSAGE } from '../policy/decide.ts';
import type { Session, SessionRequest } from './sessions.ts';

export async function openSession(core: Core, caller: Caller, request: SessionRequest) {
  await core.labels(request.kb);
  return core.ledger.commit(() => {
    // What came while the knowledgebase was looked up must leave no key alive.
    if (core.users.get(caller.user.id)?.disabled)
      throw new SallyportError('denied', 'You are disabled.');
    if (core.settings.get().stopped) throw new SallyportError('stopped', STOPPED_MESSAGE);
    return core.sessions.mint(caller, request);
  });
}

/** A session of the caller's own, or anyone's if the caller has one of `overseers`. */
export function sessionFor(core: Core, { user }: Caller, id: string, overseers: readonly Role[]) {
  const session = core.sessions.get(id);
  if (!session) throw new SallyportError('not_found', `There is no session ${id}.`);
  if (session.owner === user.id || holdsAny(user.roles, overseers)) return session;
  throw new SallyportError('denied', `That session is ${core.users.nameOf(session.owner)}'s.`);
}

export function sessionHandlers(core: Core): Handlers<typeof sessionOperations> {
  function shown({ id, kind, kb, scopes, ...session }: Session) {
    return {
      id,
      kind,
      kb,
      scopes,
      client: session.client ?? undefined,
      owner: core.users.nameOf(session.owner),
      openedAt: isoTime(session.openedMs),
      expiresAt: isoTime(session.expiresMs),
      closedAt: session.closedMs === null ? undefined : isoTime(session.closedMs),
      taintedBy: Object.values(session.taintedBy),
    };
  }

  return {
    'session.open': (input, caller) => openSession(core, caller, { ...input, kind: 'key' }),

    'key.create'({ name, kb, scopes, days }, caller) {
      const lifetimeSeconds = (days * DAY_MS) / 1000;
      return openSession(core, caller, { kind: 'key', client: name, kb, scopes, lifetimeSeconds });
    },

    async 'session.close'({ session }, caller) {
      const { id, owner } = sessionFor(core, caller, session, ADMINS);
      await core.sessions.close(id, owner === caller.user.id ? 'closed' : 'revoked', caller.actor);
      return {};
    },

    'session.current'(_, caller) {
      if (caller.session !== undefined) return shown(sessionFor(core, caller, caller.session, []));
      throw new SallyportError('denied', "That is a person's token. Open a session for a key.");
    },

    'session.list'({ before = null, limit }, { user }) {
      const owner = holdsAny(user.roles, AUDITORS) ? null : user.id;
      return { sessions: core.sessions.page({ owner, before, limit }).map(shown) };
    },
  };
}
