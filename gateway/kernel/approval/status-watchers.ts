import type { ActionStatus } from '../../contract/action.ts';

/** Hears of a new status inside the commit that writes it, and of shutdown with no status. */
type Watcher = (status?: ActionStatus) => void;

export type StatusWatchers = ReturnType<typeof createStatusWatchers>;

export function createStatusWatchers() {
  const byAction = new Map<string, Set<Watcher>>();
  return {
    watch(id: string, watcher: Watcher): () => void {
      const set = byAction.get(id) ?? new Set();
      byAction.set(id, set.add(watcher));
      return () => set.delete(watcher) && set.size === 0 && byAction.delete(id);
    },
    tell(id: string, status: ActionStatus): void {
      for (const watcher of byAction.get(id) ?? []) watcher(status);
    },
    endAll(): void {
      for (const set of byAction.values()) for (const watcher of set) watcher();
    },
  };
}
