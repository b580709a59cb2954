import { existsSync } from 'node:fs';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import { KNOWLEDGE_LIMITS, SAVED_LIMITS } from '../../contract/limits.ts';
import type { Notice } from '../../contract/notice.ts';
import type { Pool } from '../processes/pool.ts';
import type { MonitorRun } from './run-monitor.ts';

/** What the scheduler needs of the gate. */
interface MonitorHost {
  now(): number;
  isStopped(): boolean;
  publish(notice: Notice): void;
}

export type Scheduler = ReturnType<typeof createScheduler>;

/**
 * The gateway's side of the monitors. What each is owed is kept in its knowledgebase, so this
 * holds nothing that a crash could lose: it only says when to look.
 */
export function createScheduler(pool: Pool, directory: string) {
  let host: MonitorHost | undefined;
  let isClosed = false;
  let halt = new AbortController();
  let ticking: NodeJS.Timeout | undefined;
  let gathering: NodeJS.Timeout | undefined;
  let running = Promise.resolve();
  let queued: Promise<void> | undefined;

  async function runOne(run: MonitorRun, signal: AbortSignal) {
    try {
      return await pool.run('runMonitor', run, { signal, timeoutMs: KNOWLEDGE_LIMITS.queryMs });
    } catch (error) {
      if (signal.aborted) throw error;
      return pool.run('runMonitor', { ...run, failure: toErrorBody(error).message }, { signal });
    }
  }

  async function runDue(): Promise<void> {
    const { signal } = (halt = new AbortController());
    // What is put off is still owed, so the next round tries it again.
    const putOff = new Set<string>();
    while (host && !isClosed && !host.isStopped() && existsSync(directory)) {
      const due = await pool.run('dueMonitors', host.now(), { signal });
      const runs = due.filter(({ kb, monitor }) => !putOff.has(kb) && !putOff.has(monitor));
      if (runs.length === 0) return;
      for (const run of runs) {
        try {
          if (putOff.has(run.kb)) continue;
          const { sources, isPutOff } = await runOne(run, signal);
          if (isPutOff) putOff.add(run.kb);
          if (sources) host.publish({ type: 'alert', kb: run.kb, sources });
        } catch (error) {
          putOff.add(run.monitor);
          warn(error);
        }
      }
    }
  }

  function warn(error: unknown): void {
    if (error instanceof SallyportError && error.code === 'cancelled') return;
    process.emitWarning(`Monitors could not run. ${toErrorBody(error).message}`);
  }

  /** Settles after a round that began no earlier than this call. */
  function round(): Promise<void> {
    queued ??= running.then(() => {
      queued = undefined;
      running = runDue().catch(warn);
      return running;
    });
    return queued;
  }

  function soon(): void {
    gathering ??= setTimeout(() => {
      gathering = undefined;
      void round();
    }, SAVED_LIMITS.gatherMs).unref();
  }

  return {
    /** Nothing runs before this. */
    start(given: MonitorHost): void {
      if (host || isClosed) return;
      host = given;
      ticking = setInterval(soon, SAVED_LIMITS.scheduleTickMs).unref();
      soon();
    },

    hear(this: void, notice: Notice): void {
      if (notice.type === 'stop' && notice.stopped) halt.abort();
      else if (notice.type === 'stop') soon();
      else if (notice.type === 'action' && notice.status === 'executed' && notice.kb) soon();
    },

    /** So that whoever changes main and then reads the alerts finds that change's among them. */
    async caughtUp(): Promise<void> {
      const { promise: late, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, SAVED_LIMITS.catchUpWaitMs);
      await Promise.race([round(), late]);
      clearTimeout(timer);
    },

    async close(): Promise<void> {
      isClosed = true;
      clearInterval(ticking);
      clearTimeout(gathering);
      halt.abort();
      await running;
    },
  };
}
