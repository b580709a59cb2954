import type { Effect } from '../../contract/actuator.ts';
import { toErrorBody } from '../../contract/errors.ts';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import { digestOf } from '../../formats/digest.ts';
import type { Core } from '../core.ts';
import { callForRecord, stepsFor } from '../dispatch/actuator-call.ts';
import type { Run } from '../dispatch/runs.ts';
import type { Frozen } from '../gate/resolve-call.ts';
import { judgeAgain } from '../policy/judge.ts';
import type { ActionRecord } from './actions.ts';
import { buildManifest } from './build-manifest.ts';
import { eraseOwed } from './erase-values.ts';
import {
  fail,
  finishInterrupted,
  logFor,
  obstacleToReplacing,
  refuseRecorded,
  retire,
  stillIn,
} from './finish.ts';

/** Inside a commit. The preview's count may raise the tier, or deny the call. */
function freeze(core: Core, preparing: ActionRecord, frozen: Frozen, effect: Effect): void {
  const { effectDigest, touches } = effect.preview;
  const previewed = { ...preparing, effectDigest, objectsTouched: touches.objects };
  const decision = judgeAgain(core, previewed);
  if (decision.verdict === 'deny') return refuseRecorded(core, previewed, decision);

  const { verdict, grant, tier, commitClass } = decision;
  const isResubmitted = preparing.replaces !== undefined && verdict === 'allow';
  const rule = isResubmitted ? 'resubmitted' : decision.rule;
  const record = { ...previewed, tier, commitClass, rule };
  if (verdict === 'allow' && !grant && !isResubmitted) {
    return void core.actions.update({ ...record, status: 'resume_pending' });
  }

  // Only now, so that an edit whose preview fails leaves the old card as it was.
  const replaced =
    record.replaces === undefined ? undefined : core.actions.required(record.replaces);
  const obstacle = replaced && obstacleToReplacing(replaced);
  if (obstacle) return fail(core, record, toErrorBody(obstacle));
  if (replaced) retire(core, replaced, record);

  const manifest = buildManifest(core, record, frozen, effect);
  const digest = digestOf(manifest);
  const card = { ...record, digest, expiresMs: Date.parse(manifest.expiresAt), grant: grant?.id };
  core.actions.setManifest(card.id, manifest);
  logFor(core, card, { type: 'action.parked', digest, tier, rule }, SYSTEM_ACTOR);
  if (grant) {
    core.grants.use(grant.id, grant.uses);
    logFor(core, card, { type: 'action.preapproved', digest, grant: grant.id }, SYSTEM_ACTOR);
  }
  core.actions.update({ ...card, status: grant ? 'resume_pending' : 'awaiting_approval' });
}

export async function prepareCard(core: Core, record: ActionRecord, frozen: Frozen, run: Run) {
  let conclude: (current: ActionRecord) => void;
  try {
    const call = await callForRecord(core, record, run.signal());
    const effect = await core.actuators[frozen.system].preview(stepsFor(core, frozen), call);
    conclude = (current) => freeze(core, current, frozen, effect);
  } catch (error) {
    conclude = (current) => fail(core, current, toErrorBody(error));
  }
  await core.ledger.commit(() => {
    const current = stillIn(core, record.id, 'preparing');
    if (!current) return;
    if (run.interruption) finishInterrupted(core, current, run.interruption);
    else conclude(current);
    eraseOwed(core, record.id);
  });
}
