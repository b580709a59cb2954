import { isPending, type Action, type ActionStatus } from '../../contract/action.ts';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import type { ActionRecord } from '../approval/actions.ts';
import { expireCards, isOverdue } from '../approval/expire-cards.ts';
import { maySee, presentToPerson } from '../approval/present.ts';
import type { Core } from '../core.ts';
import { checkKeyIsLive, type Identity } from '../identity/identify.ts';
import { deliverAction } from '../release/deliver-action.ts';

async function deliver(
  core: Core,
  identity: Identity,
  id: string,
  known?: ActionRecord,
): Promise<Action> {
  const { session } = identity;
  if (!session) {
    // This may be called inside a commit. What the ledger holds after it is the answer either way.
    await core.ledger.commit(() => undefined).catch(() => undefined);
    return presentToPerson(core, identity.user, known ?? core.actions.required(id));
  }
  try {
    return await core.ledger.commit(() => {
      checkKeyIsLive(core, session.id);
      return deliverAction(core, session.id, identity.user, known ?? core.actions.required(id));
    });
  } catch (error) {
    const { code, message } = toErrorBody(error);
    throw new SallyportError(code, `${message} The action stands as recorded.`, { actionId: id });
  }
}

/** An agent's answer joins the commit that ends the wait, so its record costs no further write. */
function answerAfter(
  core: Core,
  identity: Identity,
  id: string,
  holds: (status: ActionStatus) => boolean,
  timeoutMs: number,
  status = core.actions.required(id).status,
): Promise<Action> {
  if (!holds(status) || timeoutMs <= 0 || core.isClosing()) return deliver(core, identity, id);
  return new Promise((resolve) => {
    const finish = () => {
      unwatch();
      clearTimeout(timer);
      resolve(deliver(core, identity, id));
    };
    const timer = setTimeout(finish, timeoutMs);
    const unwatch = core.statusWatchers.watch(id, (now) => {
      if (now === undefined || !holds(now)) finish();
    });
  });
}

/** Holds a call while the gateway, and not a person, is what the action waits for. */
export function answerWhenRun(core: Core, identity: Identity, id: string, status?: ActionStatus) {
  const isRunning = (now: ActionStatus) => isPending(now) && now !== 'awaiting_approval';
  return answerAfter(core, identity, id, isRunning, core.inlineMs, status);
}

/** A blast-radius limit can deny a call only once its preview has counted. That is a refusal too. */
export async function answerCall(...asked: Parameters<typeof answerWhenRun>): Promise<Action> {
  const action = await answerWhenRun(...asked);
  if (action.status !== 'denied' || !action.error) return action;
  throw new SallyportError(action.error.code, action.error.message, { actionId: action.id });
}

export async function lookUp(core: Core, identity: Identity, id: string, waitSeconds: number) {
  if (identity.session) checkKeyIsLive(core, identity.session.id);
  const recent = core.recentActions.find(id);
  if (recent && maySee(identity, recent)) return deliver(core, identity, id, recent);
  const record = core.actions.required(id, (found) => maySee(identity, found));
  if (isOverdue(core, record)) await expireCards(core);
  const waitMs = Math.min(waitSeconds || 0, GATE_LIMITS.waitSeconds) * 1000;
  return answerAfter(core, identity, id, isPending, waitMs);
}
