import { Worker } from 'node:worker_threads';

const CHECK_MS = 50;

/** The gateway passes its own id, as it may die before this process has started. */
function parentId(): number {
  return Number(process.argv[3]);
}

/** The main thread may be inside one SQLite statement for minutes, so another keeps the watch. */
export function followParent(): void {
  const watch = `setInterval(() => {
    if (process.ppid !== ${parentId()}) process.kill(process.pid, 'SIGKILL');
  }, ${CHECK_MS})`;
  new Worker(watch, { eval: true, execArgv: [] }).unref();
}

export function assertParentAlive(): void {
  if (process.ppid !== parentId()) process.kill(process.pid, 'SIGKILL');
}
