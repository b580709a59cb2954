import type { ActionStatus } from '../../contract/action.ts';
import { SallyportError, type ErrorBody } from '../../contract/errors.ts';
import type { EventBody, EventDraft } from '../../contract/event.ts';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import type { Core } from '../core.ts';
import type { Interruption } from '../dispatch/runs.ts';
import { undoneId } from '../gate/resolve-call.ts';
import type { Denial } from '../policy/decision.ts';
import type { ActionRecord } from './actions.ts';
import { eraseOwed, eraseValues } from './erase-values.ts';

// Everything in this file is called inside a commit.

type Finished = Extract<EventBody, { type: 'action.finished' }>;

export interface Ending extends Pick<ActionRecord, 'result' | 'error' | 'followedBy'> {
  status: Finished['status'];
  actor?: string;
  note?: string;
  settled?: true;
}

export function logFor(
  { log }: Core,
  { id, session }: ActionRecord,
  event: EventBody,
  actor: string,
  beside?: Pick<EventDraft, 'names' | 'contents'>,
): void {
  log.append({ event, actor, session, action: id, ...beside });
}

function isResubmittable({ status, error, followedBy }: ActionRecord): boolean {
  return !followedBy && (status === 'expired' || (status === 'failed' && error?.code === 'stale'));
}

export function finish(core: Core, record: ActionRecord, ending: Ending): ActionRecord {
  const { actor = SYSTEM_ACTOR, note, settled, ...outcome } = ending;
  const { status, error, result, followedBy } = outcome;
  const finished = core.actions.update({ ...record, error: undefined, ...outcome });
  const event = {
    type: 'action.finished',
    status,
    error: error?.code,
    settled,
    followedBy,
  } as const;
  logFor(core, record, event, actor, { contents: { result, note } });
  if (status === 'executed') followThrough(core, finished);
  eraseOwed(core, record.id);

  const { id, tier, frozen, attempt, effectDigest } = record;
  const operation = core.catalog.get(record.operation);
  if (operation?.secrets && !isResubmittable(finished)) core.vault.dropSecrets(id);
  const mayHaveStaged = !record.outside && (effectDigest !== undefined || attempt === 0);
  core.ledger.afterCommit(() => {
    if (tier === 3) core.signCheckpoint();
    if (frozen && mayHaveStaged) core.inBackground(core.actuators[frozen.system].discard(id));
  });
  return finished;
}

/** What a write that ran means for other records. */
function followThrough(core: Core, record: ActionRecord): void {
  const steps = record.frozen?.steps ?? [];
  for (const step of steps) {
    const id = undoneId(step);
    const original = id === undefined ? undefined : core.actions.get(id);
    if (original?.status !== 'executed') continue;
    finish(core, original, { status: 'compensated', followedBy: record.id });
  }
  if (steps.some(({ operation }) => core.catalog.get(operation)?.erases)) eraseValues(core, record);
}

export function fail(core: Core, record: ActionRecord, error: ErrorBody): void {
  finish(core, record, { status: 'failed', error });
}

/** The action, if it is still in that state. One that was edited in the file fails here. */
export function stillIn(core: Core, id: string, ...statuses: ActionStatus[]) {
  const record = core.actions.required(id);
  if (!statuses.includes(record.status)) return undefined;
  if (core.actions.isIntact(id)) return record;
  const message = 'This action was changed in the database file, so it will never run.';
  return void fail(core, { ...record, id }, { code: 'tampered', message });
}

/** An approved action that was not sent waits again, and needs a new approval. */
export function returnToInbox(core: Core, record: ActionRecord): void {
  const unapproved = { approval: undefined, grant: undefined, decidedBy: undefined };
  core.actions.update({
    ...record,
    ...unapproved,
    decidedMs: undefined,
    status: 'awaiting_approval',
  });
  logFor(core, record, { type: 'action.returned' }, SYSTEM_ACTOR);
  eraseOwed(core, record.id);
}

export function finishInterrupted(core: Core, record: ActionRecord, { by, actor }: Interruption) {
  // After a shutdown, the next start takes it up again.
  if (by === 'shutdown') return;
  if (by === 'stop' && record.digest !== undefined) return returnToInbox(core, record);
  const cause = by === 'stop' ? 'The emergency stop ended it' : 'It was cancelled';
  const error = { code: 'cancelled', message: `${cause}. Nothing was changed.` } as const;
  finish(core, record, { status: 'cancelled', error, actor });
}

export function refuseRecorded(core: Core, record: ActionRecord, { code, message, rule }: Denial) {
  if (code === 'stopped') return finishInterrupted(core, record, { by: 'stop' });
  finish(core, { ...record, rule }, { status: 'denied', error: { code, message } });
}

export function obstacleToReplacing(record: ActionRecord): SallyportError | undefined {
  if (record.status === 'awaiting_approval' || isResubmittable(record)) return undefined;
  const state = record.followedBy ? `was replaced by ${record.followedBy}` : `is ${record.status}`;
  const message = `Only a waiting, expired or stale card can be resubmitted, and this ${state}.`;
  return new SallyportError('already_decided', message);
}

/** Ends a card that a fresh one replaces. */
export function retire(core: Core, record: ActionRecord, { id: followedBy, actor }: ActionRecord) {
  if (record.status === 'awaiting_approval') {
    const error = { code: 'cancelled', message: `It was replaced by ${followedBy}.` } as const;
    finish(core, record, { status: 'cancelled', error, followedBy, actor });
  } else {
    core.actions.update({ ...record, followedBy });
    core.vault.dropSecrets(record.id);
  }
}
