import type { Watched } from '../../contract/knowledge/monitors.ts';
import { DAY_MS, SAVED_LIMITS } from '../../contract/limits.ts';
import { replay } from '../ontology/replay.ts';
import type { Store } from '../store/store.ts';
import { head, undoingEdits, type Head } from '../store/versions.ts';
import { everyMinutesOf } from './kind.ts';
import type { Watch } from './watch.ts';

/** A version of main, and the time by which relative dates are counted. */
interface Moment {
  version: number;
  atMs: number;
}

/** Only a relative date makes time matter, and it changes once a day. */
function nextDayMs(watched: Watched, checkedMs: number, nowMs: number): number {
  if (!JSON.stringify(watched.query).includes('"relative":{')) return Infinity;
  const next = new Date(checkedMs);
  next.setDate(next.getDate() + Math.max(1, Math.floor(everyMinutesOf(watched) / (24 * 60))));
  return Math.max(next.getTime(), nowMs - SAVED_LIMITS.missedRuns * DAY_MS);
}

/** The earliest run that a monitor is owed: each version of main and each missed day, in order. */
export function nextMoment(
  store: Store,
  watch: Watch,
  watched: Watched,
  nowMs: number,
): Moment | undefined {
  const { checkedVersion, checkedMs, fingerprint } = watch;
  const from = Math.min(checkedMs, nowMs);
  if (fingerprint === null) return { version: checkedVersion, atMs: from };
  const change = store.get<Moment>(
    'SELECT number AS version, at_ms AS atMs FROM version WHERE number > ? ORDER BY number LIMIT 1',
    Math.max(checkedVersion, head(store).version - SAVED_LIMITS.missedRuns),
  );
  const until = Math.max(from, Math.min(change?.atMs ?? nowMs, nowMs));
  const missedMs = nextDayMs(watched, from, nowMs);
  if (missedMs < until) return { version: checkedVersion, atMs: missedMs };
  if (change) return { version: change.version, atMs: until };
  // A clock that was set back must not hold the schedule up.
  const isDue = Math.abs(nowMs - checkedMs) >= everyMinutesOf(watched) * 60_000;
  return isDue ? { version: checkedVersion, atMs: nowMs } : undefined;
}

/** Imported rows never change, so an earlier version can still be queried, back to the last purge. */
export function mainAt(store: Store, wanted: number): Head {
  let { version, ontology } = head(store);
  const earliest = Math.max(wanted, version - SAVED_LIMITS.missedRuns);
  for (; version > earliest; version--) {
    const edits = undoingEdits(store, version);
    if (!edits) break;
    ontology = replay(ontology, edits, true).ontology;
  }
  return { version, ontology };
}
