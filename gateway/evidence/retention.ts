import { GATE_LIMITS } from '../contract/limits.ts';
import { SYSTEM_ACTOR } from '../contract/names.ts';
import type { Checkpoints } from './checkpoints.ts';
import type { LedgerAccess } from './ledger-access.ts';
import { storedEvents } from './stored-events.ts';

export function createRetention({ db, log, commit }: LedgerAccess, checkpoints: Checkpoints) {
  const events = storedEvents(db);
  const selectDates = db.prepare<[number, number], { at: string | null; lasting: string | null }>(
    `SELECT body ->> 'at' AS at, lasting FROM audit_events WHERE seq >= ? AND seq < ?
     ORDER BY seq`,
  );
  const removeBodies = db.prepare(
    `UPDATE audit_events SET body = NULL, names = NULL, salts = NULL
     WHERE seq >= ? AND seq < ? AND lasting IS NULL`,
  );
  const countLasting = db
    .prepare<[number], number>(
      `SELECT count(*) FROM audit_events INDEXED BY audit_events_lasting
       WHERE lasting IS NOT NULL AND seq < ?`,
    )
    .pluck();
  const removePassagesBefore = db.prepare('DELETE FROM audit_passages WHERE seq < ?');
  const removeOldPassages = db.prepare(
    `DELETE FROM audit_passages WHERE at < ? AND seq IN
       (SELECT seq FROM audit_passages ORDER BY seq LIMIT ${GATE_LIMITS.retentionBatch})`,
  );
  const removePassagesOf = db.prepare(
    `DELETE FROM audit_passages WHERE seq IN (
       SELECT session_events.seq FROM audit_exposures CROSS JOIN session_events USING (session)
       WHERE kb = ? AND source = ?)`,
  );
  let exportsUnderWay = 0;

  /** How far exports cover the log with no gap. */
  function exportedUpTo(): number {
    const ranges = events.lasting('log.exported').map(({ event }) => event);
    ranges.sort((a, b) => a.from - b.from);
    return ranges.reduce((end, { from, to }) => (from <= end ? Math.max(end, to) : end), 0);
  }

  function removeBatch(beforeMs: number): number {
    if (exportsUnderWay > 0) return 0;
    const from = events.prunedBefore();
    const limit = exportedUpTo();
    let before = from;
    let removed = 0;
    for (const { at, lasting } of selectDates.iterate(from, limit)) {
      // A body that went missing in some other way must stay a failure.
      if (at === null || Date.parse(at) >= beforeMs) break;
      if (removed === GATE_LIMITS.retentionBatch) break;
      before += 1;
      if (!lasting) removed += 1;
    }
    if (removed === 0) return 0;
    removeBodies.run(from, before);
    removePassagesBefore.run(before);
    const event = { type: 'log.pruned', before, kept: countLasting.get(before) ?? 0 } as const;
    log.append({ event, actor: SYSTEM_ACTOR });
    return removed;
  }

  return {
    /** Removes one batch of exported bodies that are older than `beforeMs`, and counts them. */
    prune: async (beforeMs: number): Promise<number> => {
      const removed = await commit(() => removeBatch(beforeMs));
      if (removed > 0) await checkpoints.signNow();
      return removed;
    },
    prunedBefore: events.prunedBefore,
    forgetPassages: (beforeMs: number): Promise<number> =>
      commit(() => removeOldPassages.run(new Date(beforeMs).toISOString()).changes),
    /** Inside a purge's commit: drops the kept passages of each session that saw these sources. */
    erase: ({ kb, sources }: { kb: string; sources: number[] }): void => {
      for (const source of sources) removePassagesOf.run(kb, source);
    },
    async whilePaused<T>(this: void, work: () => Promise<T>): Promise<T> {
      exportsUnderWay += 1;
      try {
        return await work();
      } finally {
        exportsUnderWay -= 1;
      }
    },
  };
}
