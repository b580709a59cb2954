import type { Action } from '../../contract/action.ts';
import { toErrorBody } from '../../contract/errors.ts';
import { buildManifest } from '../approval/build-manifest.ts';
import { present, presentToPerson } from '../approval/present.ts';
import type { Core } from '../core.ts';
import { actuatorCall, stepsFor } from '../dispatch/actuator-call.ts';
import { checkKeyIsLive } from '../identity/identify.ts';
import { judgeAgain } from '../policy/judge.ts';
import { recordRelease } from '../release/record-release.ts';
import { releaseAction } from '../release/release-action.ts';
import { logCall, newRecord, type Request } from './request.ts';

/** Says what would happen, with the card that it would make, and keeps nothing. */
export async function runDry(core: Core, request: Request): Promise<Action> {
  const { id, identity, resolved, decision } = request;
  const { frozen, secrets, operation } = resolved;
  const { session, user } = identity;
  const record = { ...newRecord(core, request, decision, 'executed'), frozen };
  record.result = { verdict: decision.verdict };

  if (operation.kind !== 'act') {
    const actuator = core.actuators[frozen.system];
    try {
      const steps = stepsFor(core, frozen, (handle) => secrets.get(handle) ?? '');
      const effect = await actuator.preview(
        steps,
        await actuatorCall(core, record, user, !!session),
      );
      const counted = judgeAgain(core, {
        ...record,
        objectsTouched: effect.preview.touches.objects,
      });
      Object.assign(record, { tier: counted.tier, rule: counted.rule });
      record.result = { verdict: counted.verdict };
      record.manifest = buildManifest(core, record, frozen, effect);
    } catch (error) {
      Object.assign(record, { status: 'failed', error: toErrorBody(error), result: undefined });
    }
    core.inBackground(actuator.discard(id));
  }

  const shown = session ? present(core, record) : await presentToPerson(core, user, record);
  return core.ledger.commit(() => {
    logCall(core, request, decision, { error: record.error?.code });
    if (!session) return { ...shown, dryRun: true };
    checkKeyIsLive(core, session.id);
    const action = releaseAction({ ...shown, dryRun: true });
    recordRelease(core, session.id, 'action', JSON.stringify(action), id);
    return action;
  });
}
