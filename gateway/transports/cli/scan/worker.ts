import '../../../guard/network-guard.ts';
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import type { ScanPlan } from '../../../verifier/scan-lines.ts';
import { scanRange, type Range } from './scan-range.ts';

if (parentPort) {
  parentPort.postMessage('ready');
  for await (const [range] of on(parentPort, 'message')) {
    parentPort.postMessage(await scanRange(range as Range, workerData as ScanPlan));
  }
}
