import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { DoctorCheck, Finding, Thresholds } from '../../contract/acceptance.ts';
import { SallyportError } from '../../contract/errors.ts';
import { cacheFolder } from '../../drawer/starter-model-path.ts';
import { passedEnvironment, type Environment } from '../../kernel/isolation/bubblewrap.ts';
import { ENTRIES } from '../entries.ts';

/** For the checks that are too slow for the gateway's process. The log comes on stdin. */
export interface Examination {
  checks: DoctorCheck[];
  /** For scratch workspaces. It is on the workspace's own disk, whose speed and honesty count. */
  folder: string;
  fingerprint: string;
  publisherKey?: string;
  model?: { path: string; contextTokens?: number; allowedHashes: string[]; entry?: string };
  thresholds: Thresholds;
}
export type Findings = Partial<Record<DoctorCheck, Finding>>;

interface Launch {
  node: string;
  env: Environment;
  signal: AbortSignal;
}

const LAST_WORDS_CHARS = 400;

export function startExaminer(examination: Examination, { node, env, signal }: Launch) {
  const child = spawn(node, [ENTRIES.doctor, 'examine', JSON.stringify(examination)], {
    env: { ...passedEnvironment(env), SALLYPORT_CACHE: cacheFolder(env) },
    stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
  });
  const { stdin, stderr } = child as typeof child & {
    stdin: NodeJS.WritableStream;
    stderr: Readable;
  };
  let findings: Findings | undefined;
  child.on('message', (message: Findings) => (findings = message));
  signal.addEventListener('abort', () => child.kill('SIGKILL'));
  const ended = Promise.all([text(stderr), once(child, 'close')]).then(([words]) => words, String);

  return {
    /** A log that breaks off fails its check, and one that has failed is read no further. */
    feed: (log: AsyncIterable<string | Uint8Array> | string[]) =>
      pipeline(Readable.from(log), stdin).catch(() => undefined),
    async findings(): Promise<Findings> {
      const lastWords = (await ended).slice(-LAST_WORDS_CHARS).trim();
      signal.throwIfAborted();
      if (findings) return findings;
      throw new SallyportError('internal', `The checks ended unexpectedly. ${lastWords}`);
    },
  };
}
