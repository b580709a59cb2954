import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { fromRefusal, SallyportError, toErrorBody, type Refusal } from '../contract/errors.ts';
import { ANALYSIS_LIMITS } from '../contract/limits.ts';
import type { PolicyReview, WorldImport } from '../contract/operations/analysis.ts';
import type { ImportJob } from './importers/import-world.ts';
import type { Job } from './run-job.ts';

/** Starting a thread takes far longer than most checks, and it keeps nothing between them. */
let spare: { worker: Worker; timer: NodeJS.Timeout } | undefined;

function take(entry: string): Worker {
  const resourceLimits = { maxOldGenerationSizeMb: ANALYSIS_LIMITS.workerHeapMb };
  const worker = spare?.worker ?? new Worker(entry, { resourceLimits, execArgv: [] });
  clearTimeout(spare?.timer);
  spare = undefined;
  worker.ref();
  return worker;
}

function putBack(worker: Worker): void {
  if (spare) return void worker.terminate();
  worker.unref();
  const timer = setTimeout(() => {
    spare = undefined;
    void worker.terminate();
  }, ANALYSIS_LIMITS.workerIdleMs).unref();
  spare = { worker, timer };
}

/** A search may run for seconds, so it never runs on the gate's own thread. */
export function runInWorker(entry: string, job: Job, closing: AbortSignal): Promise<PolicyReview>;
export function runInWorker(
  entry: string,
  job: ImportJob,
  closing: AbortSignal,
): Promise<WorldImport>;
export async function runInWorker(entry: string, job: Job | ImportJob, closing: AbortSignal) {
  const worker = take(entry);
  const timeout = AbortSignal.timeout(ANALYSIS_LIMITS.workerMs);
  let answer: PolicyReview | WorldImport | Refusal;
  try {
    worker.postMessage(job);
    const signal = AbortSignal.any([closing, timeout]);
    [answer] = (await once(worker, 'message', { signal })) as [typeof answer];
  } catch (cause) {
    await worker.terminate();
    const why = timeout.aborted ? 'It took too long.' : toErrorBody(cause).message;
    const code = timeout.aborted ? 'timeout' : 'internal';
    throw new SallyportError(code, `The check did not finish. ${why}`, { cause });
  }
  putBack(worker);
  if ('error' in answer) throw fromRefusal(answer);
  return answer;
}
