import '../guard/network-guard.ts';
import { type ErrorBody, SallyportError, toErrorBody } from '../contract/errors.ts';
import { followParent } from './processes/follow-parent.ts';
import { createJobs } from './processes/jobs.ts';
import type { FromChild, ToChild } from './processes/messages.ts';
import { Shelf } from './store/shelf.ts';

function send(message: FromChild): void {
  // With a callback, a parent that has gone is no error. The watch on it ends this process.
  process.send?.(message, () => undefined);
}

/** Another error's message may quote SQL, and so values, which must not reach an agent. */
function explain(error: unknown): ErrorBody {
  if (error instanceof SallyportError) return toErrorBody(error);
  const { code = 'no code', message = '' } = error as Partial<NodeJS.ErrnoException>;
  if (code === 'SQLITE_FULL' || code === 'ENOSPC') {
    return {
      code: 'no_space',
      message: "The workspace's disk is full. Free some space and try again.",
    };
  }
  if (message === 'integer overflow') {
    return {
      code: 'too_large',
      message: 'A sum is too large for a whole number. Retype the property to number.',
    };
  }
  console.error(error);
  if (code.startsWith('SQLITE_IOERR')) {
    return {
      code: 'outcome_unknown',
      message: `The workspace's disk reported a fault (${code}). Check it.`,
    };
  }
  if (code.startsWith('SQLITE_CORRUPT') || code === 'SQLITE_NOTADB') {
    return {
      code: 'internal',
      message: "The knowledgebase's file is damaged. Restore the workspace from a backup.",
    };
  }
  return {
    code: 'internal',
    message: `The knowledgebase could not do this (${code}). Details are on the gateway's standard error.`,
  };
}

// The gateway passes its own id, as it may die before this process has started.
const [directory = '', parentId] = process.argv.slice(2);
const shelf = new Shelf(directory);
const jobs = createJobs(shelf, (progress) => send({ type: 'progress', progress }));

async function serve({ job, input }: ToChild): Promise<void> {
  try {
    const run = jobs[job] as (input: unknown) => unknown;
    send({ type: 'done', result: await run(input) });
  } catch (error) {
    send({ type: 'failed', error: explain(error) });
  }
}

process.on('message', (message: ToChild) => void serve(message));
process.on('disconnect', () => {
  try {
    shelf.close();
  } finally {
    process.exit();
  }
});
// Ctrl-C reaches the whole process group, and it is for the gateway to say when work ends.
process.on('SIGINT', () => undefined);
followParent(Number(parentId));
send({ type: 'ready' });
