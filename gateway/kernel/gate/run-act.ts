import type { Action } from '../../contract/action.ts';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import { decisionOperations } from '../../contract/operations/approvals.ts';
import { present } from '../approval/present.ts';
import type { Core } from '../core.ts';
import { callerOf } from '../identity/identify.ts';
import { logCall, newRecord, type Request } from './request.ts';
import { withSecrets } from './resolve-call.ts';

/** Something done in person, at once. Its result may be a secret, so it is never stored. */
export async function runAct(core: Core, request: Request): Promise<Action> {
  const { id, identity, resolved, decision, repeatable } = request;
  const { ledger, log } = core;
  const { urgent } = resolved.operation;
  const step = withSecrets(
    core,
    resolved.frozen.call,
    (handle) => resolved.secrets.get(handle) ?? '',
  );
  const perform = () => core.handlers.run(step, callerOf(identity, id));
  const logIt = () => logCall(core, request, decision);

  if (!urgent) await ledger.commit(logIt);
  try {
    const result = urgent
      ? (await Promise.all([ledger.insist(logIt), perform()]))[1]
      : await perform();
    const decided = step.operation in decisionOperations ? (result as Action) : undefined;
    const record = { ...newRecord(core, request, decision, 'executed'), answeredWith: decided?.id };
    if (repeatable) await ledger.commit(() => core.actions.insert({ ...record, ...repeatable }));
    else core.recentActions.add(record);
    return decided ?? { ...present(core, record), result };
  } catch (cause) {
    const { code, message } = toErrorBody(cause);
    if (code === 'ledger_unavailable') {
      const inForce = urgent
        ? ' It is in force even so, and is recorded when the disk allows.'
        : '';
      throw new SallyportError(code, message + inForce, { cause });
    }
    await ledger.commit(() => {
      const event = { type: 'action.finished', status: 'failed', error: code } as const;
      log.append({ event, actor: identity.actor, action: id });
      core.actions.insert({
        ...newRecord(core, request, decision, 'failed'),
        error: { code, message },
      });
    });
    throw new SallyportError(code, message, { cause, actionId: id });
  }
}
