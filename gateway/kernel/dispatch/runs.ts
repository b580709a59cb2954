export interface Interruption {
  by: 'person' | 'stop' | 'shutdown';
  actor?: string;
}

/** The work that this process is doing on one action. */
export interface Run {
  interruption?: Interruption;
  lastFailure?: string;
  /** A fresh signal for the next piece of work. An interruption aborts it, and so does `abort`. */
  signal(): AbortSignal;
  abort(): void;
}

export type Runs = ReturnType<typeof createRuns>;

export function createRuns() {
  const active = new Map<string, { run: Run; done: Promise<void> }>();
  let pause: Promise<unknown> | undefined;
  const sending = new Set<Promise<unknown>>();

  function newRun(): Run {
    let controller: AbortController | undefined;
    const run: Run = {
      signal() {
        controller = new AbortController();
        if (run.interruption) controller.abort();
        return controller.signal;
      },
      abort: () => controller?.abort(),
    };
    return run;
  }

  /** One run at a time for each action: a second waits for the first to end. */
  async function start(id: string, work: (run: Run) => Promise<void>): Promise<void> {
    let earlier;
    while ((earlier = active.get(id))) await earlier.done;
    const run = newRun();
    const working = work(run).finally(() => active.delete(id));
    active.set(id, { run, done: working.catch(() => undefined) });
    return working;
  }

  return {
    start,
    isActive: (id: string) => active.has(id),

    /** One action's run, or all of them. */
    interrupt(interruption: Interruption, id?: string): void {
      for (const [runId, { run }] of active) {
        if (id !== undefined && id !== runId) continue;
        run.interruption ??= interruption;
        run.abort();
      }
    },

    /** Sends a write and records its outcome, unless writes are paused: then it waits first. */
    async send<T>(write: () => Promise<T>): Promise<T> {
      while (pause) await pause;
      const sent = write().finally(() => sending.delete(sent));
      sending.add(sent);
      return sent;
    },

    /** Runs `work` while no write is on its way to an actuator. */
    async whilePaused<T>(work: () => Promise<T>): Promise<T> {
      // Other writes go on while a long one finishes.
      await Promise.allSettled(sending);
      while (pause) await pause;
      const working = Promise.allSettled(sending).then(work);
      const resume = () => (pause = undefined);
      pause = working.then(resume, resume);
      return working;
    },
  };
}
