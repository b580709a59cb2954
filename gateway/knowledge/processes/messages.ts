import type { Progress } from '../../contract/actuator.ts';
import type { ErrorBody } from '../../contract/errors.ts';
import type { Jobs } from './jobs.ts';

export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

/** A child has one job at a time, so that killing it ends that job and no other. */
export interface ToChild {
  job: JobName;
  input: unknown;
}

export type FromChild =
  | { type: 'ready' }
  | { type: 'progress'; progress: Progress }
  | { type: 'done'; result: unknown }
  | { type: 'failed'; error: ErrorBody };
