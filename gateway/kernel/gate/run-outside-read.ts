import type { Action } from '../../contract/action.ts';
import { toErrorBody } from '../../contract/errors.ts';
import { presentToPerson } from '../approval/present.ts';
import type { Core } from '../core.ts';
import { actuatorCall } from '../dispatch/actuator-call.ts';
import { isStillAllowed } from '../dispatch/begin-attempt.ts';
import { checkKeyIsLive } from '../identity/identify.ts';
import { deliverAction } from '../release/deliver-action.ts';
import { logCall, newRecord, type Request } from './request.ts';

/** The input leaves the gateway, so the call is on record before it is sent, a person's too. */
export async function runOutsideRead(core: Core, request: Request): Promise<Action> {
  const { identity, resolved, decision, repeatable } = request;
  const { session } = identity;
  const record = newRecord(core, request, decision, 'executed');
  let isRecorded = false;
  const recorded = core.ledger
    .commit(() => logCall(core, request, decision))
    .then(() => (isRecorded = true));

  // The server's list is read while the disk is written.
  async function send(): Promise<void> {
    try {
      const asker = await actuatorCall(core, record, identity.user, session !== undefined);
      asker.recorded = recorded;
      asker.isStillAllowed = () =>
        isRecorded && isStillAllowed(core, { ...record, frozen: resolved.frozen });
      record.result = (await core.actuators.connector.read(resolved.frozen.call, asker)).result;
    } catch (error) {
      record.status = 'failed';
      record.error = toErrorBody(error);
    }
  }
  await Promise.all([recorded, send()]);

  // A tool can take long, and its caller may have left a group meanwhile.
  const user = core.users.get(identity.user.id) ?? identity.user;
  if (repeatable) await core.ledger.commit(() => core.actions.insert({ ...record, ...repeatable }));
  else core.recentActions.add({ ...record, result: undefined });
  if (!session) return presentToPerson(core, user, record);
  return core.ledger.commit(() => {
    checkKeyIsLive(core, session.id);
    return deliverAction(core, session.id, user, record);
  });
}
