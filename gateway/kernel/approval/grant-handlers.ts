import { SallyportError } from '../../contract/errors.ts';
import type { Handlers } from '../../contract/handlers.ts';
import type { GrantTerms, preapprovalOperations } from '../../contract/operations/approvals.ts';
import { ADMINS, AUDITORS } from '../../contract/roles.ts';
import { grantableClasses } from '../../formats/grantable.ts';
import type { Core } from '../core.ts';
import { signingKeyOf } from '../identity/identify.ts';
import { sessionFor } from '../identity/session-handlers.ts';
import { isTainted, type Session } from '../identity/sessions.ts';
import { arePreApprovalsOn } from '../policy/find-grant.ts';

function checkCanGrant(core: Core, session: Session, { commitClass }: GrantTerms): void {
  const refuse = (why: string) => new SallyportError('denied', why);
  if (!arePreApprovalsOn(core.policies.inForce())) {
    throw refuse('Pre-approvals are unavailable: the policy has them, or self-approval, off.');
  }
  if (!core.sessions.isLive(session)) throw refuse('That session is over.');
  if (isTainted(session))
    throw refuse('That session has read untrusted text, so each write needs a card.');
  const classes = grantableClasses(core.catalog);
  if (!classes.includes(commitClass)) {
    throw refuse(`${commitClass} cannot be pre-approved. These can: ${classes.join(', ')}.`);
  }
}

export function grantHandlers(core: Core): Handlers<typeof preapprovalOperations> {
  /** By session, then by commit class. A request is only a hint, so a restart may lose it. */
  const requests = new Map<string, Map<string, GrantTerms>>();
  core.sessions.onClosed(({ id }) => requests.delete(id));

  return {
    'preapproval.request'(terms, caller) {
      if (caller.session === undefined) {
        throw new SallyportError('invalid_input', 'Only an agent asks. Use preapproval.grant.');
      }
      const session = sessionFor(core, caller, caller.session, []);
      checkCanGrant(core, session, terms);
      const asked = requests.get(session.id) ?? new Map<string, GrantTerms>();
      requests.set(session.id, asked.set(terms.commitClass, terms));
      core.notices.publish({
        type: 'session',
        session: session.id,
        change: 'asked_for_preapproval',
      });
      return {};
    },

    'preapproval.grant': ({ session: id, ...terms }, caller) =>
      core.ledger.commit(() => {
        const session = sessionFor(core, caller, id, []);
        checkCanGrant(core, session, terms);
        requests.get(id)?.delete(terms.commitClass);
        core.ledger.afterCommit(core.signCheckpoint);
        return {
          grant: core.grants.give(session, terms, signingKeyOf(core, caller), caller.actionId),
        };
      }),

    async 'preapproval.revoke'({ grant }, caller) {
      const session = core.grants.sessionOf(grant);
      if (!session) throw new SallyportError('not_found', `There is no pre-approval ${grant}.`);
      await core.grants.revoke(grant, sessionFor(core, caller, session, ADMINS).id, caller.actor);
      return {};
    },

    'preapproval.list': ({ session }, caller) => ({
      grants: core.grants.inForce(sessionFor(core, caller, session, AUDITORS)),
      requests: [...(requests.get(session)?.values() ?? [])],
    }),
  };
}
