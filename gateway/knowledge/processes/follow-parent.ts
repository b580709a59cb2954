import { Worker } from 'node:worker_threads';

const CHECK_MS = 50;
let followed: number | undefined;

/** The main thread may be inside one SQLite statement for minutes, so another keeps the watch. */
export function followParent(parentId: number): void {
  followed = parentId;
  const watch = `setInterval(() => {
    if (process.ppid !== ${parentId}) process.kill(process.pid, 'SIGKILL');
  }, ${CHECK_MS})`;
  new Worker(watch, { eval: true, execArgv: [] }).unref();
}

export function assertParentAlive(): void {
  if (followed !== undefined && process.ppid !== followed) process.kill(process.pid, 'SIGKILL');
}
