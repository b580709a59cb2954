import '../guard/network-guard.ts';
import { parentPort } from 'node:worker_threads';
import { toRefusal } from '../contract/errors.ts';
import { type ImportJob, importWorld } from './importers/import-world.ts';
import { runJob, type Job } from './run-job.ts';

parentPort?.on('message', (job: Job | ImportJob) => {
  try {
    const answer = 'files' in job ? importWorld(job) : runJob(job);
    // Through JSON, which drops what is undefined: a card is hashed as it is stored.
    parentPort?.postMessage(JSON.parse(JSON.stringify(answer)));
  } catch (error) {
    parentPort?.postMessage(toRefusal(error));
  }
});
