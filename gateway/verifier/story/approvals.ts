import type { EventOf } from '../../contract/event.ts';
import { isSignedBy } from '../../formats/keys.ts';
import { mayApprove } from '../../formats/role-rules.ts';
import { approvalStatement, grantStatement } from '../../formats/statements.ts';
import { counted } from '../../formats/wording.ts';
import { failAt } from '../checks.ts';
import type { People } from './people.ts';

/** What an approval is checked against. All are unknown for an action that began out of view. */
export interface Card {
  owner?: string;
  operation?: string;
  digest?: string;
}

export function followApprovals(workspace: string, people: People) {
  const grants = new Map<string, { session?: string; usesLeft: number }>();
  /** By user: what was signed with a provisional key. */
  const doubtful = new Map<string, { first: number; count: number }>();

  function checkSigner(
    { seq, actor, signature }: EventOf<'action.approved' | 'grant.given'>,
    statement: Uint8Array,
  ): void {
    const user = people.users.get(actor);
    if (!user || !mayApprove(user)) failAt('approvals', seq, 'is by someone who may not approve.');
    if (!isSignedBy(user.publicKey, statement, signature)) {
      failAt('approvals', seq, "is not signed with its approver's own key.");
    }
    if (!user.provisional) return;
    const { first = seq, count = 0 } = doubtful.get(actor) ?? {};
    doubtful.set(actor, { first, count: count + 1 });
  }

  return {
    doubts: () =>
      [...doubtful].map(
        ([user, { first, count }]) =>
          `Event ${first}: ${people.names.get(user)} signed ${counted(count, 'approval')} with a key whose passphrase someone else had set. That person could have signed in their place.`,
      ),

    checkApproval(event: EventOf<'action.approved'>, card: Card, selfApproval: boolean): void {
      const { seq, action = '', digest, basis, actor } = event;
      if (digest !== card.digest) failAt('approvals', seq, 'approves a card that was not parked.');
      checkSigner(event, approvalStatement(workspace, action, digest));
      if (card.owner !== undefined && (actor === card.owner) === (basis === 'second_person')) {
        failAt('approvals', seq, 'is wrong about whether the approver is the one who asked.');
      }
      const enrols = basis === 'setup' && (card.operation ?? 'user.create') === 'user.create';
      if (basis !== 'second_person' && !selfApproval && !enrols) {
        failAt('approvals', seq, 'is a self-approval, which the policy then forbade.');
      }
    },

    checkGrant(event: EventOf<'grant.given'>): void {
      const { seq, session = '', grant, uses = Infinity } = event;
      checkSigner(event, grantStatement(workspace, session, event));
      if (grants.has(grant)) failAt('approvals', seq, 'repeats a pre-approval.');
      grants.set(grant, { session, usesLeft: uses });
    },

    revoke: (grant: string) => void grants.set(grant, { usesLeft: 0 }),

    /** False if the pre-approval was given out of view, and so cannot be checked. */
    useGrant({ seq, grant: id, session = '', digest }: EventOf<'action.preapproved'>, card: Card) {
      if (digest !== card.digest) failAt('approvals', seq, 'passes a card that was not parked.');
      const grant = grants.get(id);
      const state = people.sessions.get(session);
      if (!grant && state && !state.owner) return false;
      if (grant?.session !== session || grant.usesLeft < 1) {
        failAt('approvals', seq, 'uses a pre-approval that its session does not hold.');
      }
      grant.usesLeft -= 1;
      return true;
    },
  };
}
