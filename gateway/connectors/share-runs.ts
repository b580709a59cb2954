/**
 * Runs `task` one at a time. Those who ask before a run starts share it, so nobody is given an
 * answer that is older than their question.
 */
export function shareRuns<T>(task: () => Promise<T>): () => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  function start(): Promise<T> {
    next = undefined;
    return task();
  }
  return () => (last = next ??= last.then(start, start));
}
