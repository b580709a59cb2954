import { randomUUID } from 'node:crypto';
import type { Store } from '../store/store.ts';
import type { Sighting } from './survey.ts';

/** How far an enabled monitor has got. */
export interface Watch {
  monitor: string;
  /** New with each write, so that a run which was overtaken stores nothing. */
  stamp: string;
  checkedVersion: number;
  checkedMs: number;
  /** Names the question and the data of its last run. Null before the first. */
  fingerprint: string | null;
  problem: string | null;
}

export function findWatch(store: Store, monitor: string): Watch | undefined {
  return store.get<Watch>(
    `SELECT monitor, stamp, checked_version AS checkedVersion, checked_ms AS checkedMs,
       fingerprint, problem FROM watch WHERE monitor = ?`,
    monitor,
  );
}

export function lastSighting(store: Store, monitor: string): Sighting | undefined {
  const row = store.get<{ body: string }>('SELECT body FROM sighting WHERE monitor = ?', monitor);
  return row && (JSON.parse(row.body) as Sighting);
}

export function saveSighting(store: Store, monitor: string, sighting: Sighting): void {
  store.run('INSERT OR REPLACE INTO sighting VALUES (?, ?)', monitor, JSON.stringify(sighting));
}

export function saveWatch(store: Store, watch: Omit<Watch, 'stamp'>): void {
  store.run(
    `INSERT INTO watch VALUES (@monitor, @stamp, @checkedVersion, @checkedMs, @fingerprint, @problem)
     ON CONFLICT DO UPDATE SET stamp = @stamp, checked_version = @checkedVersion,
       checked_ms = @checkedMs, fingerprint = @fingerprint, problem = @problem`,
    { ...watch, stamp: randomUUID() },
  );
}

export function dropWatch(store: Store, monitor: string): void {
  store.run('DELETE FROM watch WHERE monitor = ?', monitor);
}
