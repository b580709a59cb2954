import { open } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { ENTRIES } from '../../../app/entries.ts';
import { fromRefusal, toRefusal } from '../../../contract/errors.ts';
import type { LogScan, ScanPlan } from '../../../verifier/scan-lines.ts';
import { scanRange, type Range, type Scanned } from './scan-range.ts';

const RANGE_BYTES = 2 ** 20;
const MOST_THREADS = 3;
/** Enough that a thread does not run dry while the main one scans a range of its own. */
const RANGES_PER_THREAD = 4;

interface Slot {
  scanned?: Scanned;
}

function startThread(plan: ScanPlan, isReady: boolean) {
  const resourceLimits = { maxYoungGenerationSizeMb: 8 };
  const worker = new Worker(ENTRIES.logScan, { workerData: plan, resourceLimits, execArgv: [] });
  const waiting: Slot[] = [];
  let wake: (() => void) | undefined;

  function settle(slots: Slot[], scanned: Scanned): void {
    for (const slot of slots) slot.scanned = scanned;
    wake?.();
  }

  worker.on('message', (message: Scanned | 'ready') => {
    if (message === 'ready') isReady = true;
    else settle(waiting.splice(0, 1), message);
  });
  worker.on('error', (error) => {
    isReady = false;
    settle(waiting.splice(0), { pieces: [], refusal: toRefusal(error) });
  });
  return {
    hasRoom: () => isReady && waiting.length < RANGES_PER_THREAD,
    scan(range: Range): Slot {
      const slot = {};
      waiting.push(slot);
      worker.postMessage(range);
      return slot;
    },
    nextAnswer: () => new Promise<void>((resolve) => (wake = resolve)),
    stop: () => worker.terminate(),
  };
}

/** Shares a log's ranges among threads. This one reads their pieces in order, and scans if it is idle. */
export function scanInThreads(
  file: string,
  {
    threadCount = Math.min(MOST_THREADS, availableParallelism() - 1),
    rangeBytes = RANGE_BYTES,
    // Otherwise a thread gets no range until it has started.
    waitForThreads = false,
  } = {},
): LogScan {
  return async (plan, take) => {
    const handle = await open(file);
    const { size } = await handle.stat();
    const threads = Array.from({ length: threadCount }, () => startThread(plan, waitForThreads));
    const mostAhead = 2 * RANGES_PER_THREAD * (threadCount + 1);
    const slots: Slot[] = [];
    let end = 0;
    const mayGoOn = () => end < size && slots.length < mostAhead;
    const nextRange = () => ({ descriptor: handle.fd, start: end, end: (end += rangeBytes) });

    try {
      while (end < size || slots.length > 0) {
        for (const thread of threads) {
          while (mayGoOn() && thread.hasRoom()) slots.push(thread.scan(nextRange()));
        }
        const scanned = slots[0]?.scanned;
        if (scanned) {
          slots.shift();
          scanned.pieces.forEach(take);
          if (scanned.refusal) throw fromRefusal(scanned.refusal);
        } else if (mayGoOn()) {
          slots.push({ scanned: await scanRange(nextRange(), plan) });
          await nextTurn();
        } else await Promise.race(threads.map((thread) => thread.nextAnswer()));
      }
    } finally {
      await Promise.all(threads.map((thread) => thread.stop()));
      await handle.close();
    }
  };
}
