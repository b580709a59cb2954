/**
 * Resolves when the process is told to stop, which then no longer ends it. A repeat changes
 * nothing, because under npm one Ctrl-C arrives twice.
 */
export function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
}
