import type { Action } from '../../contract/action.ts';
import { SallyportError } from '../../contract/errors.ts';
import { canonicalJson } from '../../formats/canonical-json.ts';
import type { Core } from '../core.ts';
import { answerCall } from './answer.ts';
import { logCall, type Arrival } from './request.ts';
import type { ScreenedProposal } from './screen-proposal.ts';

/** Runs a call, unless its sender has used its idempotency key: then it gets the first action. */
export async function once(
  core: Core,
  arrival: Arrival,
  { idempotencyKey, dryRun, operation, input }: ScreenedProposal,
  run: () => Promise<Action>,
): Promise<Action> {
  if (idempotencyKey === undefined || dryRun) return run();
  const { identity } = arrival;
  const requestKey = core.vault.mac(canonicalJson([identity.actor, idempotencyKey]));
  // Keyed, because the input may hold a passphrase.
  const requestDigest = core.vault.mac(canonicalJson({ operation, input }));

  let twin;
  while ((twin = core.requestsInFlight.get(requestKey))) await twin;
  const first = core.actions.byRequest(requestKey);
  if (first && first.requestDigest !== requestDigest) {
    throw new SallyportError('conflict', 'That idempotency key was used for a different call.');
  }
  if (first) {
    // It runs nothing, so it is logged as the look-up that it is.
    const lookUp = { verdict: 'allow', rule: 'repeated', tier: 1 } as const;
    if (identity.session) await core.ledger.commit(() => logCall(core, arrival, lookUp));
    return answerCall(core, identity, first.answeredWith ?? first.id);
  }

  arrival.repeatable = { requestKey, requestDigest };
  const running = run();
  const forget = () => core.requestsInFlight.delete(requestKey);
  core.requestsInFlight.set(requestKey, running.then(forget, forget));
  return running;
}
