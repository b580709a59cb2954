import { setTimeout as sleep } from 'node:timers/promises';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import type { JsonObject } from '../../contract/json.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import type { ActionRecord } from '../approval/actions.ts';
import { fail, finish, finishInterrupted, stillIn } from '../approval/finish.ts';
import { prepareCard } from '../approval/prepare-card.ts';
import type { Core } from '../core.ts';
import { undoable, undoneId, type Frozen } from '../gate/resolve-call.ts';
import { callForRecord, idempotencyKeyOf, isIdempotent, stepsFor } from './actuator-call.ts';
import { beginAttempt, isStillAllowed } from './begin-attempt.ts';
import type { Run } from './runs.ts';

const JOB_STATES = ['preparing', 'resume_pending', 'dispatching'] as const;

interface Job {
  core: Core;
  record: ActionRecord;
  frozen: Frozen;
  run: Run;
}

/**
 * Moves an action on until it waits for a person or is over. `begun` is an attempt that has just
 * been committed; any other action found `dispatching` belongs to an attempt that is dead.
 */
export function advance(core: Core, id: string, begun?: ActionRecord): void {
  core.inBackground(core.runs.start(id, (run) => drive(core, id, run, begun)));
}

/** After a start, and in each sweep. */
export function reclaimJobs(core: Core): void {
  for (const { id } of JOB_STATES.flatMap(core.actions.open)) {
    if (!core.runs.isActive(id)) advance(core, id);
  }
}

async function drive(core: Core, id: string, run: Run, begun?: ActionRecord): Promise<void> {
  for (let failures = 0; !core.isClosing(); begun = undefined) {
    try {
      const record = begun ?? (await core.ledger.commit(() => stillIn(core, id, ...JOB_STATES)));
      if (!record?.frozen) return;
      const job = { core, record, frozen: record.frozen, run };
      if (record.status === 'preparing') await prepareCard(core, record, job.frozen, run);
      else if (await core.runs.send(() => (begun ? attempt(job) : resume(job)))) return;
    } catch (error) {
      const { code, message } = toErrorBody(error);
      failures += 1;
      run.lastFailure = message;
      if (code !== 'ledger_unavailable' && failures > GATE_LIMITS.attempts) {
        return core.ledger.commit(() => giveUp(core, id, message));
      }
      const delayMs = core.firstRetryMs * 2 ** Math.min(failures - 1, GATE_LIMITS.attempts);
      await sleep(delayMs, undefined, { signal: run.signal() }).catch(() => undefined);
      // Once interrupted, the signal no longer waits, and a full disk would be tried without rest.
      if (run.interruption && code === 'ledger_unavailable') return;
    }
  }
}

function giveUp(core: Core, id: string, why: string): void {
  const record = stillIn(core, id, ...JOB_STATES);
  if (record?.status === 'dispatching') sendToReview(core, record, why);
  else if (record) fail(core, record, { code: 'internal', message: why });
}

export function sendToReview(core: Core, record: ActionRecord, why: string): void {
  const message = `It may or may not have taken effect. ${why} Check, then settle it.`;
  finish(core, record, {
    status: 'manual_review_required',
    error: { code: 'outcome_unknown', message },
  });
}

function succeed({ core, record, frozen }: Job, results: JsonObject[]): void {
  const isPlan = core.catalog.get(frozen.call.operation)?.kind === 'plan';
  finish(core, record, { status: 'executed', result: isPlan ? { results } : (results[0] ?? {}) });
}

/** Returns true when the action is over, and throws when its outcome is unknown. */
async function resume(job: Job): Promise<boolean> {
  const { core, record, frozen, run } = job;
  if (record.status === 'dispatching') {
    if (!isIdempotent(core, frozen)) {
      await core.ledger.commit(() => sendToReview(core, record, 'Its attempt ended unanswered.'));
      return true;
    }
    const steps = stepsFor(core, frozen);
    const results = await core.actuators[frozen.system].landed(
      steps,
      idempotencyKeyOf(core, record),
    );
    if (results) return core.ledger.commit(() => succeed(job, results)).then(() => true);
  }
  const begun = await core.ledger.commit(() => {
    const current = stillIn(core, record.id, record.status);
    if (!current) return undefined;
    const interruption = current.interruption ?? run.interruption;
    if (interruption) return finishInterrupted(core, current, interruption);
    if (current.attempt < GATE_LIMITS.attempts) return beginAttempt(core, current, frozen);
    const message = `It was tried ${current.attempt} times, and changed nothing. ${run.lastFailure ?? ''}`;
    return fail(core, current, { code: 'internal', message: message.trim() });
  });
  return begun ? attempt({ ...job, record: begun }) : false;
}

async function attempt(job: Job): Promise<boolean> {
  const { core, record, frozen, run } = job;
  const { attempt, deadlineMs = 0, effectDigest, approval } = record;
  const signal = run.signal();
  const deadline = setTimeout(() => run.abort(), core.attemptDeadlineMs);
  let conclude: () => void;
  try {
    for (const id of frozen.steps.map(undoneId)) if (id !== undefined) undoable(core, id);
    const call = await callForRecord(core, record, signal);
    // A stop that came since this attempt was committed finds it still unsent.
    if (core.settings.get().stopped && !core.catalog.get(record.operation)?.exempt) {
      run.interruption ??= { by: 'stop' };
    }
    if (run.interruption) throw new SallyportError('cancelled', 'It was not sent.');
    const results = await core.actuators[frozen.system].apply(stepsFor(core, frozen), {
      ...call,
      ...{ attempt, deadlineMs, effectDigest, catalogHash: core.pins.hash() },
      isStillAllowed: () => isStillAllowed(core, record),
      idempotencyKey: idempotencyKeyOf(core, record),
      approver: approval && core.users.nameOf(approval.approver),
    });
    conclude = () => succeed(job, results);
  } catch (error) {
    if (!isDefinite(error)) throw error;
    const { interruption } = run;
    // Past its deadline: it is dead and changed nothing, so it is tried again.
    if (signal.aborted && !interruption) throw error;
    conclude = () =>
      interruption
        ? finishInterrupted(core, record, interruption)
        : fail(core, record, toErrorBody(error));
  } finally {
    clearTimeout(deadline);
  }
  await core.ledger.commit(conclude);
  return true;
}

function isDefinite(error: unknown): boolean {
  if (!(error instanceof SallyportError)) return false;
  // An unforeseen error may have come after the write's commit.
  return !['outcome_unknown', 'ledger_unavailable', 'internal'].includes(error.code);
}
