import type { AuditEvent, EventOf } from '../../contract/event.ts';

type PlainRead = EventOf<'call'> & { session: string; n: number };

/** A read, and how many more followed it in its session that the story cannot tell from it. */
export interface Streak {
  event: PlainRead;
  repeats: number;
}

/** Such a read changes nothing in the story but its session's count. Most of a log is these. */
export function isPlainRead(event: AuditEvent): event is PlainRead {
  if (event.type !== 'call' || event.kind !== 'read' || event.verdict !== 'allow') return false;
  const { session, n, release, commitments } = event;
  if (session === undefined || n === undefined) return false;
  return Boolean(release && commitments?.input && commitments.released);
}

/** With `isPlainRead`, this must cover every field that the story reads in a call. */
function continues({ event, repeats }: Streak, next: PlainRead): boolean {
  return (
    next.n === event.n + repeats + 1 &&
    next.actor === event.actor &&
    next.policy === event.policy &&
    next.catalog === event.catalog
  );
}

/** For reads with no other event between them, whose sessions may take turns. */
export function createStreaks() {
  const all: Streak[] = [];
  const latest = new Map<string, Streak>();
  return {
    all,
    add(event: PlainRead): void {
      const streak = latest.get(event.session);
      if (streak && continues(streak, event)) return void (streak.repeats += 1);
      const begun = { event, repeats: 0 };
      all.push(begun);
      latest.set(event.session, begun);
    },
  };
}
