import { isPending, type Action, type Step } from '../contract/action.ts';
import { SallyportError, toErrorBody, toRefusal, type Refusal } from '../contract/errors.ts';
import { isJsonObject } from '../contract/json.ts';
import { toolsOf } from '../contract/modes.ts';
import { DRAWER_LIMITS } from '../contract/limits.ts';
import type { FromModel, RunningJob, Turn } from '../contract/model-pipe.ts';
import type {
  Assistant,
  DrawerEvent,
  TranscriptEntry,
  TurnOutcome,
  WindowFill,
} from '../contract/operations/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { DrawerSession } from './drawer-session.ts';
import type { Loaded, ModelHost } from './model-host.ts';
import { outsideTools } from './outside-tools.ts';
import { pastTurns } from './past-turns.ts';
import { isRunning } from './running-jobs.ts';
import { isRead, type Transcripts } from './transcripts.ts';
import { creditsPerTurn, type Usage } from './usage.ts';

export interface TurnParts {
  kernel: Kernel;
  host: ModelHost;
  transcripts: Transcripts;
  usage: Usage;
  /** Throws unless the drawer offers that assistant now. */
  offered: (key: { kb: string; name: string }) => Assistant;
  jobsOf: (session: DrawerSession) => RunningJob[];
  keepsPrompts: () => boolean;
}

/** Beside its own steps, a turn reads its boot context. */
const MOST_CALLS = 150;

/** Notices follow the commit, so the window never shows what a transcript lacks. */
export function writeEntry(
  { kernel, transcripts }: TurnParts,
  session: DrawerSession,
  entry: TranscriptEntry,
  also?: () => void,
) {
  return kernel.ledger.commit(() => {
    transcripts.append(session.conversation, entry);
    also?.();
    kernel.ledger.afterCommit(() =>
      kernel.publish({ type: 'drawer', session: session.id, event: entry }),
    );
  });
}

/** A slow preview or run is the gateway's to finish, so the model is not answered until it has. */
async function whenRun(
  kernel: Kernel,
  key: string,
  action: Action,
  signal: AbortSignal,
): Promise<Action> {
  if (!isRunning(action.status)) return action;
  const { promise, resolve } = Promise.withResolvers<void>();
  const check = () =>
    void ((signal.aborted || !isRunning(kernel.statusOf(action.id))) && resolve());
  const stopListening = kernel.onNotice(check);
  signal.addEventListener('abort', check);
  check();
  await promise.finally(stopListening);
  return kernel.action(key, action.id);
}

/** The gate does not know assistants. Reads stay open to one, as its boot context needs them. */
function isWithinTools(
  kernel: Kernel,
  { tools }: DrawerSession,
  { operation, input }: Step,
): boolean {
  if (!tools.assistant || isRead(operation)) return true;
  const steps = Array.isArray(input.steps) && operation === 'plan.submit' ? input.steps : [];
  const used = [operation, ...steps.map((step) => isJsonObject(step) && step.operation)];
  const allowed = toolsOf(tools, outsideTools(kernel));
  return used.every((name) => allowed.some((tool) => tool === name));
}

function callEntry(step: Step, answer: Action | Refusal): TranscriptEntry {
  const call = { type: 'call', ...step, action: answer.id, error: answer.error } as const;
  if (!('status' in answer)) return { ...call, status: 'denied' };
  return {
    ...call,
    status: answer.status,
    tier: answer.tier,
    result: answer.result,
    description: answer.manifest?.description,
  };
}

/** Runs one turn to its `turn_ended` entry, whatever goes wrong. `cause` is already in the transcript. */
export async function runTurn(
  parts: TurnParts,
  session: DrawerSession,
  cause: Turn['cause'],
  signal: AbortSignal,
  onEnding: () => void,
) {
  const { kernel, host, transcripts } = parts;
  const startedMs = performance.now();
  const usage = { promptTokens: 0, generatedTokens: 0, calls: 0, credits: 0, durationMs: 0 };
  const write = (entry: TranscriptEntry) => writeEntry(parts, session, entry);
  const publish = (event: DrawerEvent) =>
    kernel.publish({ type: 'drawer', session: session.id, event });
  let reply = '';
  let submitted = 0;
  let card: string | undefined;
  let fill: WindowFill | undefined;

  async function relay({ key, step, reason, background }: Extract<FromModel, { type: 'submit' }>) {
    if (key !== session.key || ++submitted > MOST_CALLS || !isWithinTools(kernel, session, step)) {
      throw new SallyportError('denied', 'The model process made a call that no turn may make.');
    }
    const answer = await kernel
      .submit(key, { ...step, reason })
      .then((action) => whenRun(kernel, key, action, signal))
      .catch(toRefusal);
    if (background && isRead(step.operation)) return answer;
    usage.calls++;
    if ('status' in answer && isPending(answer.status)) session.cards.add((card = answer.id));
    await write(callEntry(step, answer));
    return answer;
  }

  /** All that the turn tells the model is recorded before it is sent. */
  async function release(loaded: Loaded): Promise<Turn> {
    const { id, key, kb, context, tools } = session;
    const entries = transcripts.entries(session.conversation);
    const earlier =
      'message' in cause
        ? entries.slice(
            0,
            entries.findLastIndex(({ type }) => type === 'message'),
          )
        : entries;
    const history =
      loaded.session === id
        ? undefined
        : await pastTurns(earlier, (step) => kernel.submit(key, step));
    const waiting = entries.filter(
      (entry) => entry.type === 'call' && entry.status && isPending(entry.status),
    ).length;
    const jobs = parts.jobsOf(session);
    const hasContext = context.length > 0 || jobs.length > 0 || tools.assistant;
    await Promise.all([
      history?.length && kernel.recordRelease(id, 'history', JSON.stringify(history)),
      hasContext &&
        kernel.recordRelease(
          id,
          'context',
          JSON.stringify({ context, jobs, assistant: tools.assistant }),
        ),
      'message' in cause && kernel.recordRelease(id, 'message', cause.message),
    ]);
    loaded.session = id;
    const showsPrompts = parts.keepsPrompts();
    return { key, kb, ...tools, context, jobs, showsPrompts, history, waiting, cause };
  }

  async function converse({ process }: Loaded) {
    for (;;) {
      const message = await process.receive();
      if (message.type === 'done') return message;
      if (signal.aborted) continue;
      if (message.type === 'thinking') publish({ type: 'status', status: 'thinking' });
      if (message.type === 'plan' || message.type === 'context_wanted') await write(message);
      if (message.type === 'prompt' && parts.keepsPrompts()) await write(message);
      if (message.type === 'submit') process.send({ type: 'answer', answer: await relay(message) });
      if (message.type === 'text') {
        reply += message.text;
        publish(message);
      }
    }
  }

  async function run(): Promise<void> {
    signal.throwIfAborted();
    parts.usage.checkRoom(session.id, session.model);
    // A turn that follows a decision must not go on as an assistant that was since taken away.
    const { kb, tools } = session;
    if (tools.assistant) parts.offered({ kb, name: tools.assistant.name });
    const loaded = await host.load(session.model);
    if (loaded.session === undefined) publish({ type: 'status', status: 'loading' });
    const turn = await release(loaded);
    usage.credits = creditsPerTurn(session.model);
    loaded.process.send({ type: 'turn', ...turn });

    let deadline: NodeJS.Timeout | undefined;
    const stop = () => {
      loaded.process.send({ type: 'stop' });
      deadline = setTimeout(() => void loaded.process.end(), DRAWER_LIMITS.stopGraceMs);
    };
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    const done = await converse(loaded)
      .catch(async (error: unknown) => {
        // It is part way through a turn, so it cannot be given another.
        await loaded.process.end();
        throw error;
      })
      .finally(() => {
        signal.removeEventListener('abort', stop);
        clearTimeout(deadline);
      });
    usage.promptTokens = done.promptTokens;
    usage.generatedTokens = done.generatedTokens;
    fill = done.fill;
    if (done.error) throw new SallyportError(done.error.code, done.error.message);
  }

  const failure = await run().then(() => undefined, toErrorBody);
  let outcome: TurnOutcome = card ? 'parked' : 'answered';
  if (failure) outcome = signal.aborted ? 'stopped' : 'failed';
  usage.durationMs = Math.round(performance.now() - startedMs);
  const ended = {
    type: 'turn_ended',
    outcome,
    action: card,
    error: outcome === 'failed' ? failure : undefined,
    usage,
    fill,
  } as const;
  onEnding();
  await Promise.all([
    reply && write({ type: 'reply', text: reply }),
    writeEntry(parts, session, ended, () =>
      parts.usage.record(session.id, session.model, outcome, usage),
    ),
  ]).catch((error: unknown) => publish({ ...ended, outcome: 'failed', error: toErrorBody(error) }));
}
