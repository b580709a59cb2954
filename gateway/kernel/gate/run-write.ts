import type { Action } from '../../contract/action.ts';
import { SallyportError } from '../../contract/errors.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import type { ActionRecord } from '../approval/actions.ts';
import type { Core } from '../core.ts';
import { advance } from '../dispatch/advance.ts';
import { logDispatch, nextAttempt } from '../dispatch/begin-attempt.ts';
import { checkKeyIsLive } from '../identity/identify.ts';
import { answerCall } from './answer.ts';
import { logCall, newRecord, type Request } from './request.ts';

function checkInboxHasRoom(core: Core, sessionId: string): void {
  if (core.actions.countCards(sessionId) < GATE_LIMITS.waitingCardsPerSession) return;
  const message = `This session already has ${GATE_LIMITS.waitingCardsPerSession} cards waiting.`;
  throw new SallyportError('rate_limited', message);
}

function originOf({ origin, requester, session }: ActionRecord): ActionRecord['origin'] {
  return origin ?? { requester, session };
}

/** Inside a commit: the action, its audit event and its job. */
function enter(core: Core, request: Request): ActionRecord {
  const { id, identity, resolved, decision, repeatable, replaces } = request;
  const runsAtOnce =
    decision.verdict === 'allow' && !decision.grant && !decision.needsCount && !replaces;
  if (identity.session) {
    checkKeyIsLive(core, identity.session.id);
    if (!runsAtOnce) checkInboxHasRoom(core, identity.session.id);
  }
  let record: ActionRecord = {
    ...newRecord(core, request, decision, 'preparing'),
    ...repeatable,
    frozen: resolved.frozen,
    replaces: replaces?.id,
    origin: replaces && originOf(replaces),
  };
  logCall(core, request, decision);
  for (const [handle, secret] of resolved.secrets) core.vault.keepSecret(id, handle, secret);
  if (runsAtOnce) {
    record = nextAttempt(core, record);
    logDispatch(core, record);
  }
  core.actions.insert(record);
  // With no gap after the commit, in which a sweep could take the attempt for a dead one.
  core.ledger.afterCommit(() => advance(core, id, runsAtOnce ? record : undefined));
  return record;
}

export async function runWrite(core: Core, request: Request): Promise<Action> {
  const record = await core.ledger.commit(() => enter(core, request));
  return answerCall(core, request.identity, record.id, record.status);
}
