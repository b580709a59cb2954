import type { AuditEvent } from '../contract/event.ts';
import type { EventRow, StoredEvents } from './stored-events.ts';

/** Picks the lasting events that a session's own events cannot be checked without. */
export function collectContext(events: StoredEvents, size: number) {
  const always = (['workspace.created', 'key.rotated', 'epoch.opened'] as const).flatMap((type) =>
    events.lasting(type, size),
  );
  const users = events.lasting('user.set', size);
  // Every export flags those who were enrolled without a second person.
  const flagged = users.filter(({ event }) => event.by === 'setup' || event.by === 'recovery');
  const picked = new Set([...always, ...flagged].map(({ row }) => row));
  const policies = events.lasting('policy.set', size);
  const catalogs = events.lasting('catalog.set', size);
  const locks = events.lasting('locks.set', size);

  function pickInForce(states: { row: EventRow }[], seq: number): void {
    const state = states.findLast(({ row }) => row.seq < seq);
    if (state) picked.add(state.row);
  }

  function pickUser(user: string, seq: number): void {
    pickInForce(
      users.filter(({ event }) => event.user === user),
      seq,
    );
  }

  return {
    notice(event: AuditEvent): void {
      pickInForce(policies, event.seq);
      pickInForce(catalogs, event.seq);
      pickInForce(locks, event.seq);
      if (event.type === 'session.opened') pickUser(event.owner, event.seq);
      else if (event.actor.startsWith('usr_')) pickUser(event.actor, event.seq);
    },
    rows: () => [...picked].sort((a, b) => a.seq - b.seq),
  };
}
