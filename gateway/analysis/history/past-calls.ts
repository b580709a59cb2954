import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AuditEvent, EventOf } from '../../contract/event.ts';
import { ANALYSIS_LIMITS } from '../../contract/limits.ts';
import type { ActionRecord } from '../../kernel/approval/actions.ts';
import type { Kernel } from '../../kernel/kernel.ts';

export interface PastCall {
  event: EventOf<'call'>;
  /** The log holds no input. A write that passed the gate has its input here, as `frozen`. */
  record?: ActionRecord;
  /** For an agent's call: its session as it then was. */
  session?: { kb: string; tainted: boolean };
}

interface Row {
  seq: number;
  body: string;
  record: string | null;
}

/** The calls among the log's latest events, newest first. Other work runs between batches. */
export async function* pastCalls(kernel: Kernel, events: number): AsyncGenerator<PastCall> {
  const select = kernel.ledger.db.prepare<[number, number], Row>(
    `SELECT seq, body, record FROM audit_events LEFT JOIN actions
       ON body ->> 'type' = 'call' AND actions.id = body ->> 'action'
     WHERE seq < ? AND body IS NOT NULL ORDER BY seq DESC LIMIT ?`,
  );
  const sessions = new Map<string, { kb: string; taintedBy: Set<number> }>();

  function sessionOf(id: string) {
    const known = sessions.get(id);
    if (known) return known;
    const { kb = '', taintedBy = {} } = kernel.sessions.get(id) ?? {};
    const session = { kb, taintedBy: new Set(Object.keys(taintedBy).map(Number)) };
    sessions.set(id, session);
    return session;
  }

  let before = Number.MAX_SAFE_INTEGER;
  for (let left = events; left > 0; left -= ANALYSIS_LIMITS.historyBatch) {
    const rows = select.all(before, Math.min(left, ANALYSIS_LIMITS.historyBatch));
    if (rows.length === 0) return;
    for (const { seq, body, record } of rows) {
      before = seq;
      const event = JSON.parse(body) as AuditEvent;
      const session = event.session === undefined ? undefined : sessionOf(event.session);
      // Going back in time, so what this event added was not there before it.
      if (event.type === 'session.tainted') {
        for (const source of event.sources) session?.taintedBy.delete(source);
      }
      if (event.type !== 'call') continue;
      yield {
        event,
        record: record === null ? undefined : (JSON.parse(record) as ActionRecord),
        session: session && { kb: session.kb, tainted: session.taintedBy.size > 0 },
      };
    }
    await nextTurn();
  }
}
