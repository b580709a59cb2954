import { isPending, type ActionStatus } from '../contract/action.ts';
import type { RunningJob } from '../contract/model-pipe.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { DrawerSession } from './drawer-session.ts';

const MOST_JOBS = 10;

/** A card that waits for a person is not running. */
export function isRunning(status: ActionStatus): boolean {
  return isPending(status) && status !== 'awaiting_approval';
}

/** A job is told by its operation and counts alone: its input and labels may quote the data. */
export function watchJobs(kernel: Kernel) {
  const progress = new Map<string, RunningJob['progress']>();
  kernel.onNotice((notice) => {
    if (notice.type === 'progress')
      progress.set(notice.id, { done: notice.done, total: notice.total });
    if (notice.type === 'action') progress.delete(notice.id);
  });
  return ({ kb, owner }: Pick<DrawerSession, 'kb' | 'owner'>): RunningJob[] =>
    kernel
      .openActions()
      .filter((action) => action.kb === kb && action.owner === owner && isRunning(action.status))
      .slice(0, MOST_JOBS)
      .map(({ id, operation, status }) => ({ operation, status, progress: progress.get(id) }));
}
