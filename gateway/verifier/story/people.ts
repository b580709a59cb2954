import type { AuditEvent, EventOf } from '../../contract/event.ts';
import { agentActor, RECOVERY_ACTOR, SYSTEM_ACTOR } from '../../contract/names.ts';
import type { NamedEvent } from '../../formats/evidence-files.ts';
import { nameIn } from '../../formats/exposure.ts';
import { isSignedBy } from '../../formats/keys.ts';
import { handoverStatement } from '../../formats/statements.ts';
import { failAt } from '../checks.ts';

export interface SessionState {
  /** Unknown if the session opened before the part of the log that is shown. */
  owner?: string;
  agent: string;
  next: number;
  closed: boolean;
}

/** Whether a user replaced their own provisional key, and changed nothing else. */
export function isHandover(
  workspace: string,
  before: EventOf<'user.set'>,
  after: EventOf<'user.set'>,
): boolean {
  const { actor, user, publicKey, handover = '' } = after;
  const hasSameRights =
    after.disabled === before.disabled && after.roles.join() === before.roles.join();
  if (!before.provisional || actor !== user || !hasSameRights) return false;
  return isSignedBy(before.publicKey, handoverStatement(workspace, user, publicKey), handover);
}

export type People = ReturnType<typeof followPeople>;

/** Follows users and sessions, and checks who each event says acted. */
export function followPeople(beginsLate: boolean) {
  const users = new Map<string, EventOf<'user.set'>>();
  const names = new Map<string, string>();
  const sessions = new Map<string, SessionState>();

  function checkSession(event: AuditEvent): SessionState | undefined {
    const { seq, session: id, n } = event;
    if ((id === undefined) !== (n === undefined)) {
      failAt('sequence', seq, 'has a session or a number in one, but not both.');
    }
    if (id === undefined || n === undefined) return undefined;
    let session = sessions.get(id);
    if (!session) {
      const owner = event.type === 'session.opened' ? event.owner : undefined;
      if (owner ? !users.has(owner) : !beginsLate || n === 0) {
        failAt('principals', seq, 'is in a session that no known person opened.');
      }
      session = { owner, agent: agentActor(id), next: owner ? 0 : n, closed: false };
      sessions.set(id, session);
    } else if (event.type === 'session.opened') {
      failAt('sequence', seq, 'opens a session that was opened before.');
    }
    if (n !== session.next) {
      failAt('sequence', seq, `is number ${n} in its session, where ${session.next} was due.`);
    }
    session.next += 1;
    if (event.type === 'session.closed') session.closed = true;
    return session;
  }

  function checkActor({ seq, actor }: AuditEvent, session: SessionState | undefined): void {
    if (actor === session?.agent || actor === SYSTEM_ACTOR || users.has(actor)) return;
    if (actor === RECOVERY_ACTOR) return;
    failAt('principals', seq, "was made by someone who is no user, nor its session's agent.");
  }

  return {
    users,
    names,
    sessions,
    check(event: AuditEvent): SessionState | undefined {
      const session = checkSession(event);
      checkActor(event, session);
      return session;
    },
    learn({ event, names: beside }: NamedEvent): void {
      if (event.type !== 'user.set') return;
      users.set(event.user, event);
      names.set(event.user, nameIn(beside, 'user') ?? event.user);
    },
  };
}
