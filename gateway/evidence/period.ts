import { SallyportError } from '../contract/errors.ts';
import { parseRow, type StoredEvents } from './stored-events.ts';

export interface Period {
  from?: string;
  to?: string;
}

/**
 * The shortest stretch of the log that holds every event dated in the period, and its sessions.
 * The clock may have jumped, so the dates are not in order and cannot be searched by halves.
 */
export async function findPeriod(events: StoredEvents, period: Period, size: number) {
  const fromMs = period.from ? Date.parse(period.from) : -Infinity;
  const toMs = period.to ? Date.parse(period.to) : Infinity;
  const sessions = new Set<string>();
  const sinceLastMatch = new Set<string>();
  let from: number | undefined;
  let to = 0;
  for await (const rows of events.batches(events.prunedBefore(), size)) {
    for (const row of rows) {
      const timeMs = Date.parse(parseRow(row)?.event.at ?? '');
      const matches = timeMs >= fromMs && timeMs < toMs;
      if (matches) from ??= row.seq;
      if (from !== undefined && row.session) sinceLastMatch.add(row.session);
      if (!matches) continue;
      to = row.seq + 1;
      for (const session of sinceLastMatch) sessions.add(session);
      sinceLastMatch.clear();
    }
  }
  if (from !== undefined) return { from, to, sessions: [...sessions] };
  const advice = 'Check the dates; what retention has removed is in earlier exports.';
  throw new SallyportError('not_found', `The log holds no event from that period. ${advice}`);
}
