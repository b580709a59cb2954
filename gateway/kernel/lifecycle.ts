import { SallyportError } from '../contract/errors.ts';

/** Tracks what is under way, so that a shutdown can wait for it before the ledger closes. */
export function createLifecycle() {
  const underWay = new Set<Promise<unknown>>();
  let closing = false;

  function track(work: Promise<unknown>, onError: (error: unknown) => void): void {
    const done = work.catch(onError).finally(() => underWay.delete(done));
    underWay.add(done);
  }

  function warn(error: unknown): void {
    // Whatever a full disk interrupts is taken up again by the next sweep.
    if (error instanceof SallyportError && error.code === 'ledger_unavailable') return;
    process.emitWarning(error instanceof Error ? error : String(error));
  }

  return {
    isClosing: () => closing,
    beginClosing: () => void (closing = true),
    inBackground: (work: Promise<unknown>) => track(work, warn),
    /** A call from outside. Its caller, and not a warning, is told if it fails. */
    admit<T>(call: () => Promise<T>): Promise<T> {
      if (closing)
        return Promise.reject(new SallyportError('ledger_unavailable', 'Sallyport is closing.'));
      const work = call();
      track(work, () => undefined);
      return work;
    },
    async drained(): Promise<void> {
      while (underWay.size > 0) await Promise.all(underWay);
    },
  };
}
