import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { SallyportError } from '../contract/errors.ts';
import { DRAWER_LIMITS } from '../contract/limits.ts';
import { fromModel, type FromModel, type ModelJob, type ToModel } from '../contract/model-pipe.ts';
import { passedEnvironment } from '../kernel/isolation/bubblewrap.ts';
import type { ModelFile } from './model-file.ts';
import { canSandbox, sandboxArguments, type Launch } from './sandbox.ts';

export interface ModelProcess {
  send(message: ToModel): void;
  /** The next thing that it says. Throws `model_unavailable` once it has ended. */
  receive(): Promise<FromModel>;
  isAlive(): boolean;
  end(): Promise<void>;
}

const LAST_WORDS_CHARS = 400;
const NEWLINE = 10;

function unavailable(message: string): SallyportError {
  return new SallyportError('model_unavailable', message);
}

function start(command: string, args: string[], launch: Launch): ModelProcess {
  const detached = command === 'bwrap';
  const child = spawn(command, args, { env: passedEnvironment(launch.env), detached });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let cause: string | undefined;
  let lastWords = '';
  let lineBytes = 0;

  function kill(why: string): void {
    cause ??= why;
    // While bubblewrap starts, its inner half does not yet die with it. It is either still in the
    // process group, or about to run a model process that ends with its input.
    const isRunning = child.exitCode === null && child.signalCode === null;
    if (detached && isRunning && child.pid) process.kill(-child.pid, 'SIGKILL');
    else child.kill('SIGKILL');
    child.stdin.destroy();
  }

  child.on('error', (error) => (cause ??= `could not be started (${error.message})`));
  // A write to a process that has died is reported by `receive`.
  child.stdin.on('error', () => undefined);
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    lastWords = (lastWords + text).slice(-LAST_WORDS_CHARS);
  });
  child.stdout.on('data', (chunk: Buffer) => {
    const last = chunk.lastIndexOf(NEWLINE);
    lineBytes = last < 0 ? lineBytes + chunk.length : chunk.length - last;
    if (lineBytes > DRAWER_LIMITS.pipeLineBytes) kill('sent a message that was too long');
  });
  const closed = new Promise<void>((resolve) => {
    child.on('close', (code, signal) => {
      // Bubblewrap reports a signal as 128 plus its number.
      const wasKilled = signal === 'SIGKILL' || code === 137;
      const crashed = `ended unexpectedly (${[signal ?? `status ${code}`, lastWords.trim()].filter(Boolean).join(': ')})`;
      cause ??= wasKilled ? 'was killed, perhaps because the machine ran out of memory' : crashed;
      resolve();
    });
  });

  function parse(line: string): FromModel | undefined {
    try {
      return fromModel.parse(JSON.parse(line));
    } catch {
      kill('sent something that is not a message');
    }
  }

  return {
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    isAlive: () => cause === undefined,
    end() {
      kill('was stopped');
      return closed;
    },
    async receive() {
      const timer = setTimeout(() => kill('did not answer in time'), DRAWER_LIMITS.silenceMs);
      const line = await lines.next().finally(() => clearTimeout(timer));
      const message = line.done ? undefined : parse(line.value);
      if (message?.type === 'unusable') {
        kill('could not load the model');
        throw unavailable(message.reason);
      }
      if (message) return message;
      await closed;
      throw unavailable(`The model process ${cause}. Ask again to restart it.`);
    },
  };
}

export type Launcher = ReturnType<typeof createLauncher>;

export function createLauncher(launch: Launch) {
  let probed: Promise<boolean> | undefined;
  const isSandboxed = () => (probed ??= canSandbox(launch));
  return {
    isSandboxed,
    async start(
      task: ModelJob['task'],
      { parts }: ModelFile,
      options: Pick<ModelJob, 'contextTokens' | 'prefixFolder'>,
    ) {
      const job: ModelJob = { task, parts, ...options };
      const { prefixFolder } = options;
      const args = [launch.entry, JSON.stringify(job)];
      if (!(await isSandboxed())) return start(launch.node, args, launch);
      const access = { readable: parts, writable: prefixFolder ? [prefixFolder] : [] };
      return start('bwrap', [...sandboxArguments(launch, access), ...args], launch);
    },
  };
}
