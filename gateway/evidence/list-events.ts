import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Handlers } from '../contract/handlers.ts';
import { EVIDENCE_LIMITS } from '../contract/limits.ts';
import { agentActor } from '../contract/names.ts';
import type { inquiryOperations } from '../contract/operations/evidence.ts';
import type { NamedEvent } from '../formats/evidence-files.ts';
import { nameIn } from '../formats/exposure.ts';
import type { LedgerAccess } from './ledger-access.ts';
import { parseRow, selectRange, storedEvents } from './stored-events.ts';

const MATCHES = `body IS NOT NULL
  AND (@action IS NULL OR (instr(body, @action) AND body ->> 'action' = @action))
  AND (@actor IS NULL OR instr(body ->> 'actor', @actor) = 1 AND
       (@isPrefix OR body ->> 'actor' = @actor))
  AND (@verdict IS NULL OR body ->> 'verdict' = @verdict)
  AND (@since IS NULL OR body ->> 'at' >= @since)
  AND (@until IS NULL OR body ->> 'at' < @until)
  AND (@types IS NULL OR EXISTS
       (SELECT 1 FROM json_each(@types) WHERE instr(body ->> 'type', value) = 1))`;

/** The hot path keeps no index for these filters, so the log is searched a slice at a time. */
export function listEvents({
  db,
  log,
}: LedgerAccess): Handlers<typeof inquiryOperations>['audit.list'] {
  const stored = storedEvents(db);
  const select = selectRange(db, MATCHES, 'DESC');

  function userNames(): Record<string, string> {
    const named = stored.lasting('user.set').map(({ row, event }) => {
      const name = nameIn(parseRow(row)?.names, 'user') ?? event.user;
      return [event.user, name] as const;
    });
    return Object.fromEntries(named);
  }

  return async ({ session, action, actor, types, verdict, before, limit, ...period }) => {
    const size = log.mark();
    const filter = {
      session,
      action,
      verdict,
      // Compared as text, so they are spelled as the log spells them.
      since: period.from && new Date(period.from).toISOString(),
      until: period.to && new Date(period.to).toISOString(),
      actor: actor === 'agents' ? agentActor('') : actor,
      isPrefix: Number(actor === 'agents'),
      types: types && JSON.stringify(types),
    };
    const events: NamedEvent[] = [];
    for (let to = Math.min(before ?? size, size); to > 0; await yieldToOthers()) {
      const from = Math.max(to - EVIDENCE_LIMITS.scanBatch, 0);
      const rows = select({ ...filter, from, to, limit: limit - events.length });
      events.push(...rows.flatMap((row) => parseRow(row) ?? []));
      const reachedItsCall = action !== undefined && events.at(-1)?.event.type === 'call';
      if (events.length === limit || reachedItsCall) break;
      to = from;
    }
    return { events, users: userNames(), size, prunedBefore: stored.prunedBefore() };
  };
}
