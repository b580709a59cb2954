import { once } from 'node:events';
import { cancelled } from './pool.ts';

/** One write at a time for each knowledgebase, so that no process sits waiting for a lock. */
export function createWriteQueue() {
  const tails = new Map<string, Promise<unknown>>();

  async function waitFor(
    earlier: Promise<unknown>,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    if (!signal?.aborted) await Promise.race([earlier, ...(signal ? [once(signal, 'abort')] : [])]);
    if (signal?.aborted) throw cancelled();
  }

  return function inTurn<Result>(
    kb: string,
    signal: AbortSignal | undefined,
    work: () => Promise<Result>,
  ) {
    const earlier = tails.get(kb);
    const result = earlier ? waitFor(earlier, signal).then(work) : work();
    const tail = Promise.allSettled([earlier, result]).then(() => {
      if (tails.get(kb) === tail) tails.delete(kb);
    });
    tails.set(kb, tail);
    return result;
  };
}
