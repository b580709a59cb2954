import type { Notice } from '../contract/notice.ts';

/** `owner` is the user whose action it concerns, if it concerns one. */
type Listener = (notice: Notice, owner?: string) => void;

export type Notices = ReturnType<typeof createNotices>;

export function createNotices() {
  const listeners = new Set<Listener>();
  return {
    listen(listener: Listener): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    publish(notice: Notice, owner?: string): void {
      for (const listener of listeners) {
        try {
          listener(notice, owner);
        } catch {
          // A window that has gone must not fail the commit that it was being told of.
          listeners.delete(listener);
        }
      }
    },
  };
}
