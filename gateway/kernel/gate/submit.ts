import type { Action } from '../../contract/action.ts';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import { mayRead } from '../../formats/card-readers.ts';
import type { ActionRecord } from '../approval/actions.ts';
import type { Core } from '../core.ts';
import { checkKeyIsLive, type Identity } from '../identity/identify.ts';
import { newActionId } from '../ids.ts';
import type { Denial, Objection } from '../policy/decision.ts';
import { judge, principalOf } from '../policy/judge.ts';
import { checkRights } from '../policy/rights.ts';
import { releaseError } from '../release/release-action.ts';
import { lookUp } from './answer.ts';
import { once } from './once.ts';
import { logCall, newRecord, type Arrival, type Request } from './request.ts';
import { resolveCall } from './resolve-call.ts';
import { runAct } from './run-act.ts';
import { runDry } from './run-dry.ts';
import { runOutsideRead } from './run-outside-read.ts';
import { runRead } from './run-read.ts';
import { runWrite } from './run-write.ts';
import { screenProposal, type ScreenedProposal } from './screen-proposal.ts';

/** The one door. `raw` is whatever a stranger sent. */
export async function submit(
  core: Core,
  identity: Identity,
  raw: unknown,
  replaces?: ActionRecord,
): Promise<Action> {
  const arrival: Arrival = { id: newActionId(core.clock.now()), identity, replaces };
  try {
    if (identity.session) checkKeyIsLive(core, identity.session.id);
    const proposal = (arrival.proposal = screenProposal(raw));
    return await once(core, arrival, proposal, async () => {
      const admitted = await admit(core, arrival, proposal);
      return 'decision' in admitted ? run(core, admitted) : refuse(core, arrival, admitted);
    });
  } catch (error) {
    return refuseFor(core, arrival, error);
  }
}

/** An agent's look-up is on record whether it is answered or refused. */
export async function fetchAction(core: Core, identity: Identity, id: string, waitSeconds: number) {
  return lookUp(core, identity, id, waitSeconds).catch((error: unknown) => {
    if (!identity.session) throw error;
    return refuseFor(core, { id: newActionId(core.clock.now()), identity }, error);
  });
}

function refuseFor(core: Core, arrival: Arrival, error: unknown): Promise<never> {
  if (error instanceof SallyportError && isAccountedFor(error)) throw error;
  const { code, message } = toErrorBody(error);
  return refuse(core, arrival, denial(core, arrival, { rule: code, code, message }));
}

function isAccountedFor({ actionId, code }: SallyportError): boolean {
  return actionId !== undefined || code === 'ledger_unavailable';
}

async function admit(
  core: Core,
  arrival: Arrival,
  proposal: ScreenedProposal,
): Promise<Request | Denial> {
  const { id, identity } = arrival;
  const objection = checkRights(proposal.operation, principalOf(core, identity), core.catalog);
  if (objection) return denial(core, arrival, objection);
  const resolved = (arrival.resolved = await resolveCall(core, identity, id, proposal));
  const { outside } = resolved.operation;
  if (outside && !mayRead(outside, identity.user.groups)) {
    const message = `${proposal.operation} is only for its reader groups.`;
    return denial(core, arrival, { rule: 'reader_groups', message });
  }
  // What was parsed and will be run must be what is decided on.
  if (outside && outside !== core.catalog.get(proposal.operation)?.outside) {
    throw new SallyportError('conflict', 'The catalog has just changed. Call it again.');
  }
  const decision = judge(core, identity, principalOf(core, identity), resolved.frozen);
  return decision.verdict === 'deny' ? decision : { ...arrival, proposal, resolved, decision };
}

function run(core: Core, request: Request): Promise<Action> {
  const { kind, system, outside } = request.resolved.operation;
  if (kind === 'read') return outside ? runOutsideRead(core, request) : runRead(core, request);
  if (request.proposal.dryRun) return runDry(core, request);
  return kind === 'act' && system === 'workspace' ? runAct(core, request) : runWrite(core, request);
}

function denial(core: Core, { proposal }: Arrival, objection: Objection): Denial {
  const tier = (proposal && core.catalog.get(proposal.operation)?.tier) ?? 3;
  return { verdict: 'deny', tier, ...objection, code: objection.code ?? 'denied' };
}

/** Every refusal is recorded before it is given, except in a person's browsing. */
async function refuse(core: Core, arrival: Arrival, decision: Denial): Promise<never> {
  const { id, identity, proposal } = arrival;
  const { code, message } = identity.session ? releaseError(decision) : decision;
  const isRead = proposal && core.catalog.get(proposal.operation)?.kind === 'read';
  if (identity.kind === 'person' && isRead) throw new SallyportError(code, message);
  await core.ledger.commit(() => {
    logCall(core, arrival, decision, { error: code, refusal: identity.session && message });
    core.actions.insert({
      ...newRecord(core, arrival, decision, 'denied'),
      error: { code, message },
    });
  });
  throw new SallyportError(code, message, { actionId: id });
}
