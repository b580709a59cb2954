import type { Action } from '../../contract/action.ts';
import { toErrorBody } from '../../contract/errors.ts';
import type { ActionRecord } from '../approval/actions.ts';
import type { Core } from '../core.ts';
import { actuatorCall } from '../dispatch/actuator-call.ts';
import { callerOf, checkKeyIsLive } from '../identity/identify.ts';
import { releaseError } from '../release/release-action.ts';
import { releaseReading, type Release } from '../release/release-reading.ts';
import { logCall, newRecord, type Request } from './request.ts';

async function perform(core: Core, { id, identity, resolved }: Request, record: ActionRecord) {
  const { call, system } = resolved.frozen;
  if (system === 'workspace') {
    return { result: await core.handlers.run(call, callerOf(identity, id)) };
  }
  const asker = await actuatorCall(core, record, identity.user, identity.kind === 'agent');
  return core.actuators[system].read(call, asker);
}

/** An agent's read is one event: the call, and what it was shown. A person's is not logged. */
export async function runRead(core: Core, request: Request): Promise<Action> {
  const { id, identity, proposal, resolved, decision, repeatable } = request;
  const { session } = identity;
  const record = newRecord(core, request, decision, 'executed');
  const action: Action = { id, operation: record.operation, status: 'executed', tier: 1 };
  if (proposal.dryRun) action.dryRun = true;

  let release: Release | undefined;
  try {
    const reading = await perform(core, request, record);
    if (session) {
      const labels = resolved.operation.data ? await core.labels(session.kb) : undefined;
      const reader = { kb: session.kb, groups: identity.user.groups, labels };
      release = releaseReading(resolved.operation, reading, reader, core.vault.keys().maskKey);
    }
    action.result = release?.result ?? reading.result;
    if (release?.notes) action.release = release.notes;
  } catch (error) {
    action.status = record.status = 'failed';
    action.error = record.error = session ? releaseError(toErrorBody(error)) : toErrorBody(error);
  }

  if (session || repeatable) {
    await core.ledger.commit(() => {
      if (repeatable) {
        core.actions.insert({
          ...record,
          ...repeatable,
          result: action.result,
          release: action.release,
        });
      }
      if (!session) return;
      checkKeyIsLive(core, session.id);
      const text = release?.text ?? JSON.stringify(action.error);
      const shown = release ?? { record: { bytes: Buffer.byteLength(text) }, text };
      logCall(core, request, decision, { error: action.error?.code, release: shown });
      if (release?.taint) core.sessions.taint(session.id, release.taint, id);
    });
  }
  if (!repeatable) core.recentActions.add(record);
  return action;
}
