import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import type { AuditEvent, EventType, EventOf } from '../contract/event.ts';
import type { JsonObject } from '../contract/json.ts';
import { EVIDENCE_LIMITS } from '../contract/limits.ts';
import type { NamedEvent } from '../formats/evidence-files.ts';
import { HASH_CHARS } from '../formats/merkle.ts';
import { SPAN_EVENTS } from './schema.ts';

export interface EventRow {
  seq: number;
  session: string | null;
  lasting: string | null;
  leaf: string;
  body: string | null;
  names: string | null;
  salts: string | null;
}

export type StoredEvents = ReturnType<typeof storedEvents>;

const COLUMNS = `seq, session, lasting, substr(hashes, 1, ${HASH_CHARS}) AS leaf, body, names, salts`;
const SELECT_ROWS = `SELECT ${COLUMNS} FROM audit_events`;

/** The events from `@from` up to `@to` that meet a condition, in order: all, or those of `@session`. */
export function selectRange(db: Database, condition: string, order: 'ASC' | 'DESC') {
  const all = db.prepare<object, EventRow>(
    `${SELECT_ROWS} WHERE seq >= @from AND seq < @to AND ${condition}
     ORDER BY seq ${order} LIMIT @limit`,
  );
  // With the plus signs, it is the span that bounds the search.
  const ofSession = db.prepare<object, EventRow>(
    `SELECT ${COLUMNS} FROM session_events
     WHERE session = @session AND span > @from - ${SPAN_EVENTS} AND span < @to
       AND +seq >= @from AND +seq < @to AND ${condition}
     ORDER BY span ${order}, seq ${order} LIMIT @limit`,
  );
  return (values: { from: number; to: number; limit: number; session?: string }): EventRow[] =>
    (values.session ? ofSession : all).all(values);
}

/** Undefined once retention has removed the body. */
export function parseRow({ body, names }: EventRow): NamedEvent | undefined {
  if (body === null) return undefined;
  const event = JSON.parse(body) as AuditEvent;
  return names === null ? { event } : { event, names: JSON.parse(names) as JsonObject };
}

export function storedEvents(db: Database) {
  const select = selectRange(db, 'true', 'ASC');
  const selectLasting = db.prepare<[string, number], EventRow>(
    `${SELECT_ROWS} WHERE lasting = ? AND seq < ? ORDER BY seq`,
  );
  const selectNewest = db.prepare<[string], EventRow>(
    `${SELECT_ROWS} WHERE lasting = ? ORDER BY seq DESC LIMIT 1`,
  );

  /** Lets other work run between batches, so no statement stays open across a commit. */
  async function* batches(from: number, to: number, session?: string) {
    for (let next = from; ; await yieldToOthers()) {
      const rows = select({ from: next, to, session, limit: EVIDENCE_LIMITS.exportBatch });
      const last = rows.at(-1);
      if (!last) return;
      yield rows;
      next = last.seq + 1;
    }
  }

  function lasting<Type extends EventType>(type: Type, before = Number.MAX_SAFE_INTEGER) {
    return selectLasting.all(type, before).flatMap((row) => {
      const event = parseRow(row)?.event as EventOf<Type> | undefined;
      return event ? [{ row, event }] : [];
    });
  }

  /** The position before which retention has removed bodies. */
  function prunedBefore(): number {
    const row = selectNewest.get('log.pruned');
    const event = row && parseRow(row)?.event;
    return event?.type === 'log.pruned' ? event.before : 0;
  }

  return { batches, lasting, prunedBefore };
}
