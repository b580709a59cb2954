import type { NamedEvent } from './evidence-files.ts';
import { nameIn, tallyExposure } from './exposure.ts';

export type SessionSummary = ReturnType<ReturnType<typeof summariseSession>['result']>;

function describeOpening({ event, names }: NamedEvent) {
  if (event.type !== 'session.opened') return undefined;
  return {
    owner: { id: event.owner, name: nameIn(names, 'owner') },
    kb: nameIn(names, 'kb'),
    kind: event.kind,
    scopes: event.scopes,
    model: event.model ? { sha256: event.model, name: nameIn(names, 'model') } : undefined,
    client: nameIn(names, 'client'),
    continues: event.continues,
    openedAt: event.at,
  };
}

/** A register's summary. The exporter writes it, and the verifier works it out again. */
export function summariseSession() {
  const exposure = tallyExposure();
  let opening: ReturnType<typeof describeOpening>;
  let closedAt: string | undefined;
  let tainted = false;
  let events = 0;
  return {
    add(named: NamedEvent): void {
      const { event } = named;
      events += 1;
      exposure.add(named);
      opening ??= describeOpening(named);
      if (event.type === 'session.opened') tainted = event.tainted;
      if (event.type === 'session.tainted') tainted = true;
      if (event.type === 'session.closed') closedAt = event.at;
    },
    result: () => ({ ...opening, closedAt, tainted, events, ...exposure.result() }),
  };
}
