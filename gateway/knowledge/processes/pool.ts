import type { ActuatorCall } from '../../contract/actuator.ts';
import { SallyportError } from '../../contract/errors.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { Child, type Launch, ProcessEnded } from './child.ts';
import type { JobInput, JobName, JobResult } from './messages.ts';

/** A job that lasts this long is a long one, and others should not wait behind it. */
const PATIENCE_MS = 5;
const KEPT_IDLE = 2;
const IDLE_MS = 60_000;

interface RunOptions extends Pick<ActuatorCall, 'signal' | 'onProgress'> {
  timeoutMs?: number;
}

export function cancelled(): SallyportError {
  return new SallyportError('cancelled', 'It was cancelled, and nothing was changed.');
}

/** Child processes that each run one job at a time. One is kept ready beside those at long jobs. */
export class Pool {
  readonly #launch: Launch;
  readonly #children = new Set<Child>();
  /** The last one used comes first, as its caches are warm. */
  readonly #idle: Child[] = [];
  readonly #waiting = new Set<(child: Child | undefined) => void>();
  #starting = 0;
  #isClosed = false;
  readonly #shrinking = setInterval(() => this.#shrink(), IDLE_MS).unref();

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  #grow(): void {
    const isNeeded = this.#idle.length === 0 && this.#starting === 0;
    if (this.#isClosed || !isNeeded || this.#children.size >= KNOWLEDGE_LIMITS.processes) return;
    const child = new Child(this.#launch);
    this.#children.add(child);
    this.#starting++;
    void child.ready.then(() => {
      this.#starting--;
      this.#offer(child, true);
    });
    void child.ended.then(() => {
      this.#children.delete(child);
      if (this.#idle.includes(child)) this.#idle.splice(this.#idle.indexOf(child), 1);
      if (this.#waiting.size > 0) this.#grow();
    });
  }

  #shrink(): void {
    for (const child of this.#idle.splice(0, this.#idle.length - KEPT_IDLE)) child.release();
  }

  /** One that could not start is offered too, so that its job fails and does not wait for ever. */
  #offer(child: Child, isNew: boolean): void {
    const [next] = this.#waiting;
    if (next && (child.isAlive || isNew)) next(child);
    else if (child.isAlive) this.#idle.splice(isNew ? 0 : this.#idle.length, 0, child);
  }

  #waitForChild(signal: AbortSignal | undefined): Promise<Child | undefined> {
    return new Promise((resolve) => {
      const giveUp = () => take(undefined);
      const take = (child: Child | undefined): void => {
        this.#waiting.delete(take);
        signal?.removeEventListener('abort', giveUp);
        resolve(child);
      };
      signal?.addEventListener('abort', giveUp);
      this.#waiting.add(take);
      if (this.#children.size === 0) this.#grow();
    });
  }

  /** On abort or timeout it kills the child, and settles only once that has ended. */
  async run<Name extends JobName>(
    job: Name,
    input: JobInput<Name>,
    options: RunOptions = {},
  ): Promise<JobResult<Name>> {
    const { signal, onProgress, timeoutMs } = options;
    if (this.#isClosed || signal?.aborted) throw cancelled();
    const child = this.#idle.pop() ?? (await this.#waitForChild(signal));
    if (!child) throw cancelled();
    let isLate = false;
    const kill = () => child.kill();
    const patience = setTimeout(() => this.#grow(), PATIENCE_MS);
    const deadline =
      timeoutMs === undefined
        ? undefined
        : setTimeout(() => {
            isLate = true;
            kill();
          }, timeoutMs);
    signal?.addEventListener('abort', kill);
    try {
      if (signal?.aborted) throw cancelled();
      return (await child.run({ job, input }, onProgress)) as JobResult<Name>;
    } catch (error) {
      if (!(error instanceof ProcessEnded)) throw error;
      if (signal?.aborted && job !== 'apply') throw cancelled();
      if (!isLate) throw error;
      throw new SallyportError(
        'timeout',
        `It ran for over ${Number(timeoutMs) / 1000} seconds. Filter it, or set keys and links, which are indexed.`,
      );
    } finally {
      clearTimeout(patience);
      clearTimeout(deadline);
      signal?.removeEventListener('abort', kill);
      this.#offer(child, false);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#shrinking);
    for (const take of this.#waiting) take(undefined);
    const idle = this.#idle.splice(0);
    const all = [...this.#children];
    for (const child of all) if (!idle.includes(child)) child.kill();
    await Promise.all(all.filter((child) => !idle.includes(child)).map(({ ended }) => ended));
    // One after another, so that the last connection to each file folds its log into it.
    for (const child of idle) {
      child.release();
      await child.ended;
    }
  }
}
