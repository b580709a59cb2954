import type { ActionRecord } from './actions.ts';

const MOST_KEPT = 1000;

export type RecentActions = ReturnType<typeof createRecentActions>;

/** Reads and acts get no row. The latest few can still be looked up, without their results. */
export function createRecentActions() {
  const ring = new Array<ActionRecord | undefined>(MOST_KEPT);
  let count = 0;
  return {
    add: (record: ActionRecord) => void (ring[count++ % MOST_KEPT] = record),
    find: (id: string) => ring.find((record) => record?.id === id),
  };
}
