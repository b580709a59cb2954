import { DAY_MS } from '../../contract/limits.ts';
import { expireCards } from '../approval/expire-cards.ts';
import { isPending } from '../../contract/action.ts';
import type { Core } from '../core.ts';
import { reclaimJobs } from '../dispatch/advance.ts';

interface Retention {
  nowMs: number;
  auditBeforeMs: number;
  transcriptsBeforeMs: number;
}

/** Deletes one batch of what is past its time, and returns how much that was. */
export type RetentionTask = (retention: Retention) => Promise<number | void> | number | void;

function mayDelete(core: Core): boolean {
  const isHeld = core.policies.inForce().legalHold || core.settings.get().clockUnconfirmed;
  return !isHeld && !core.isClosing();
}

/** An expired or stale card keeps its secret input for one more lifetime, to be resubmitted. */
function dropOldSecrets(core: Core, nowMs: number): void {
  const lifetimeMs = core.policies.inForce().cardLifetimeDays * DAY_MS;
  for (const id of core.vault.actionsWithSecrets()) {
    const { status, expiresMs = 0 } = core.actions.required(id);
    if (!isPending(status) && nowMs > expiresMs + lifetimeMs) core.vault.dropSecrets(id);
  }
}

/** An action goes once the log has lost its events, as no export can attach its card after that. */
export function deleteOldActions({ ledger, actions, vault }: Core, prunedBefore: number) {
  const deleteUndo = ledger.db.prepare('DELETE FROM workspace_writes WHERE action = ?');
  return ledger.commit(() => {
    const ids = actions.deleteEndedBefore(prunedBefore);
    for (const id of ids) {
      vault.dropSecrets(id);
      deleteUndo.run(id);
    }
    return ids.length;
  });
}

async function retain(core: Core, tasks: readonly RetentionTask[]): Promise<void> {
  const nowMs = core.clock.now();
  if (Math.abs(nowMs - core.settings.get().lastRetentionMs) < DAY_MS) return;
  const { auditRetentionDays, transcriptRetentionDays } = core.policies.inForce();
  const retention = {
    nowMs,
    auditBeforeMs: nowMs - auditRetentionDays * DAY_MS,
    transcriptsBeforeMs: nowMs - transcriptRetentionDays * DAY_MS,
  };
  for (const task of tasks) {
    // A hold that is set part way through stops the next batch.
    while (mayDelete(core) && (await task(retention)));
  }
  if (!mayDelete(core)) return;
  await core.ledger.commit(() => {
    dropOldSecrets(core, nowMs);
    core.settings.set('lastRetentionMs', nowMs);
  });
}

/** Runs at the first sign-in, and every few minutes after it. */
export async function sweep(core: Core, retentionTasks: readonly RetentionTask[]): Promise<void> {
  core.signIns.endIdle();
  reclaimJobs(core);
  await core.sessions.closeWhere(({ expiresMs }) => expiresMs <= core.clock.now(), 'expired');
  await expireCards(core);
  await retain(core, retentionTasks);
}
