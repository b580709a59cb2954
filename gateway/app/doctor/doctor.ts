import { existsSync } from 'node:fs';
import { access, constants, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { z } from 'zod';
import packageJson from '../../../package.json' with { type: 'json' };
import {
  doctorCheck,
  judged,
  notRun,
  outcomeOf,
  type Acceptance,
  type Finding,
} from '../../contract/acceptance.ts';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import type { Caller, Handlers } from '../../contract/handlers.ts';
import { lockedMessage } from '../../contract/locks.ts';
import type { doctorOperations } from '../../contract/operations/doctor.ts';
import type { Drawer } from '../../drawer/drawer.ts';
import type { Launch } from '../../drawer/sandbox.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { ENTRIES } from '../entries.ts';
import { DOCTOR_FOLDER } from '../home.ts';
import { suppliedModel } from '../installation.ts';
import { checkNetwork } from './check-network.ts';
import { checkSandbox } from './check-sandbox.ts';
import { startExaminer, type Examination, type Findings } from './examiner.ts';

type Request = z.output<(typeof doctorOperations)['doctor.run']['input']>;

interface Parts extends Omit<Launch, 'entry'> {
  kernel: Kernel;
  modelEntry?: string;
  defaultModel: Drawer['defaultModel'];
}

function machine(): Acceptance['machine'] {
  return {
    name: os.hostname(),
    system: `${os.type()} ${os.release()} ${os.arch()}`,
    processor: os.cpus()[0]?.model ?? 'unknown',
    cores: os.availableParallelism(),
    memoryBytes: os.totalmem(),
  };
}

/** Found out now, and not after minutes of checks. */
async function checkPaths({ path: file, publisherKey, model }: Request): Promise<void> {
  if (existsSync(file)) throw new SallyportError('conflict', `${file} exists. Choose a new name.`);
  const missing = [path.dirname(file), publisherKey, model].find((it) => it && !existsSync(it));
  if (missing) throw new SallyportError('unreadable_file', `There is no ${missing}.`);
  await access(path.dirname(file), constants.W_OK).catch(() => {
    throw new SallyportError('invalid_input', `You may not write to ${path.dirname(file)}.`);
  });
}

const asFailure = (error: unknown): Finding => judged(false, toErrorBody(error).message);

/** The gateway signs only what it has measured itself, or has had a process of its own measure. */
export function createDoctor({ kernel, modelEntry, defaultModel, ...launch }: Parts) {
  const { home, env } = launch;
  let running: AbortController | undefined;
  const interrupt = (message: string) => running?.abort(new SallyportError('stopped', message));
  kernel.onNotice((notice) => {
    if (notice.type === 'stop' && notice.stopped) interrupt('The emergency stop ended the checks.');
  });

  /** Or else why there is none. */
  async function modelToTry({ model }: Request): Promise<Examination['model'] | Finding> {
    const locked = lockedMessage(kernel.locks, 'agent');
    if (locked) return notRun(locked);
    const terms = { allowedHashes: kernel.policy().modelHashes, entry: modelEntry };
    if (model !== undefined) return { path: model, ...terms };
    const added = await defaultModel();
    if (added) return { path: added.path, contextTokens: added.contextTokens, ...terms };
    const supplied = suppliedModel(env);
    return supplied ? { path: supplied.path, ...terms } : notRun('There is no model yet.');
  }

  async function examine(request: Request, caller: Caller, signal: AbortSignal) {
    const { only = doctorCheck.options, publisherKey, thresholds } = request;
    const here: Findings = {};
    if (only.includes('network')) here.network = await checkNetwork().catch(asFailure);
    if (only.includes('sandbox')) {
      here.sandbox = await checkSandbox({ ...launch, entry: ENTRIES.model }).catch(asFailure);
    }
    const wantsModel = only.includes('speed') || only.includes('evaluation');
    const model = wantsModel ? await modelToTry(request).catch(asFailure) : undefined;
    if (model && 'status' in model) here.speed = here.evaluation = model;

    const folder = path.join(home, DOCTOR_FOLDER);
    const clear = () => rm(folder, { recursive: true, force: true, maxRetries: 5 });
    await clear();
    signal.throwIfAborted();
    const checks = only.filter((check) => !here[check]);
    const fingerprint = kernel.acceptance.fingerprint();
    const examination = {
      checks,
      folder,
      fingerprint,
      publisherKey,
      thresholds,
      model: model && 'path' in model ? model : undefined,
    };
    const examiner = startExaminer(examination, { ...launch, signal });
    // A log that cannot even be written out reaches the examiner empty, and fails there.
    const log = checks.includes('log') ? kernel.acceptance.logText(caller) : [];
    await kernel.acceptance.whileRetentionPauses(() => examiner.feed(log));
    const found = { ...(await examiner.findings().finally(clear)), ...here };
    const all = doctorCheck.options.map((check) => [
      check,
      found[check] ?? notRun('It was not asked for.'),
    ]);
    return Object.fromEntries(all) as Acceptance['findings'];
  }

  const handlers: Handlers<typeof doctorOperations> = {
    async 'doctor.run'(request, caller) {
      await checkPaths(request);
      if (running) throw new SallyportError('conflict', 'The checks are running already.');
      running = new AbortController();
      const findings = await examine(request, caller, running.signal).finally(
        () => (running = undefined),
      );
      const report = {
        version: packageJson.version,
        machine: machine(),
        locks: kernel.locks,
        findings,
      };
      const signed = await kernel.acceptance.write(request.path, report, caller);
      return { ...signed, path: request.path, outcome: outcomeOf(signed.acceptance) };
    },
  };

  return { handlers, close: () => interrupt('Sallyport closed before the checks ended.') };
}
