import '../guard/network-guard.ts';
import { parentPort } from 'node:worker_threads';
import { toRefusal } from '../contract/errors.ts';
import { runJob, type Job } from './run-job.ts';

parentPort?.on('message', (job: Job) => {
  try {
    // Through JSON, which drops what is undefined: a card is hashed as it is stored.
    parentPort?.postMessage(JSON.parse(JSON.stringify(runJob(job))));
  } catch (error) {
    parentPort?.postMessage(toRefusal(error));
  }
});
