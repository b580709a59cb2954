import { type ChildProcess, spawn } from 'node:child_process';
import type { Progress } from '../../contract/actuator.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { FromChild, ToChild } from './messages.ts';

export interface Launch {
  directory: string;
  /** Plain Node, never Electron. */
  node: string;
  entry: string;
}

interface Running {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onProgress?: (progress: Progress) => void;
}

/** The process died with a job in hand. */
export class ProcessEnded extends SallyportError {
  constructor(cause: string) {
    super(
      'internal',
      `The knowledgebase's process ended (${cause}). Try again; if it repeats, check free memory.`,
    );
  }
}

/** One child process, as the gateway holds it. */
export class Child {
  readonly ready: Promise<void>;
  readonly ended: Promise<void>;
  isAlive = true;
  readonly #process: ChildProcess;
  #running: Running | undefined;

  constructor({ directory, node, entry }: Launch) {
    this.#process = spawn(node, [entry, directory, String(process.pid)], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      // SQLite's sorts spill values to temporary files, which belong in the workspace.
      env: { ...process.env, SQLITE_TMPDIR: directory },
      windowsHide: true,
    });
    const [ready, ended] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    [this.ready, this.ended] = [ready.promise, ended.promise];
    const end = (cause: string): void => {
      this.isAlive = false;
      this.#running?.reject(new ProcessEnded(cause));
      ready.resolve();
      ended.resolve();
    };
    this.#process.on('exit', (status, signal) => end(signal ?? `status ${status}`));
    this.#process.on('error', (error) =>
      this.#process.pid === undefined ? end(error.message) : this.kill(),
    );
    this.#process.on('message', (message: FromChild) => {
      if (message.type === 'ready') ready.resolve();
      else if (message.type === 'progress') this.#running?.onProgress?.(message.progress);
      else if (message.type === 'done') this.#running?.resolve(message.result);
      else this.#running?.reject(new SallyportError(message.error.code, message.error.message));
    });
  }

  /** Settles with the answer, or once the process has ended. */
  run(message: ToChild, onProgress?: Running['onProgress']): Promise<unknown> {
    if (!this.isAlive) return Promise.reject(new ProcessEnded('it could not start'));
    return new Promise((resolve, reject) => {
      this.#running = { resolve, reject, onProgress };
      this.#process.send(message);
    });
  }

  kill(): void {
    this.isAlive = false;
    this.#process.kill('SIGKILL');
  }

  /** Lets it close its files and exit. */
  release(): void {
    this.isAlive = false;
    if (this.#process.connected) this.#process.disconnect();
  }
}
