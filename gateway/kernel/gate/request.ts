import type { ErrorCode } from '../../contract/errors.ts';
import type { ReleaseRecord } from '../../contract/events/kernel.ts';
import type { JsonObject } from '../../contract/json.ts';
import type { ActionRecord } from '../approval/actions.ts';
import type { Core } from '../core.ts';
import { requesterName, type Identity } from '../identity/identify.ts';
import { recordCatalog } from '../policy/catalog-pins.ts';
import type { Decision, Passage } from '../policy/decision.ts';
import type { ResolvedCall } from './resolve-call.ts';
import type { ScreenedProposal } from './screen-proposal.ts';

/** A call on its way through the gate. Each step fills in what it has learnt. */
export interface Arrival {
  id: string;
  identity: Identity;
  proposal?: ScreenedProposal;
  resolved?: ResolvedCall;
  /** Set when it came with an idempotency key. */
  repeatable?: Pick<ActionRecord, 'requestKey' | 'requestDigest'>;
  /** The card that it replaces. Such a call always parks. */
  replaces?: ActionRecord;
}

/** A call that has been let through. */
export interface Request extends Arrival {
  proposal: ScreenedProposal;
  resolved: ResolvedCall;
  decision: Passage;
}

/** A stranger's own word for an operation is user text, which the log never holds. */
function catalogName(core: Core, { proposal }: Arrival): string {
  return proposal && core.catalog.has(proposal.operation) ? proposal.operation : 'unknown';
}

export function newRecord(
  core: Core,
  arrival: Arrival,
  { tier, commitClass, rule }: Decision,
  status: ActionRecord['status'],
): ActionRecord {
  const { id, identity, resolved } = arrival;
  return {
    id,
    status,
    operation: catalogName(core, arrival),
    actor: identity.actor,
    requester: requesterName(identity),
    owner: identity.user.id,
    session: identity.session?.id,
    kb: resolved?.kb,
    outside: resolved?.operation.outside,
    tier,
    commitClass,
    rule,
    createdMs: core.clock.now(),
    attempt: 0,
  };
}

interface CallOutcome {
  error?: ErrorCode;
  /** What a refused agent was told. */
  refusal?: string;
  release?: { record: ReleaseRecord; names?: JsonObject; text: string };
}

/** A commitment to a passphrase would let whoever reads the file guess at it, far faster than scrypt. */
function loggedInput({ identity, proposal, resolved }: Arrival): JsonObject | undefined {
  if (!resolved) return identity.session && proposal?.input;
  const { operation, input } = resolved.frozen.call;
  // The edited input is committed to, with its secrets sealed, by the call that this one makes.
  return operation === 'action.resubmit' ? { id: input.id } : input;
}

/** Inside a commit. */
export function logCall(
  core: Core,
  arrival: Arrival,
  { tier, commitClass, verdict, rule }: Pick<Decision, 'tier' | 'commitClass' | 'verdict' | 'rule'>,
  { error, refusal, release }: CallOutcome = {},
): void {
  const { id, identity, proposal } = arrival;
  const operation = catalogName(core, arrival);
  const kind = core.catalog.get(operation)?.kind ?? 'write';
  recordCatalog(core);
  core.log.append({
    event: {
      type: 'call',
      operation,
      kind: kind === 'plan' ? 'write' : kind,
      tier,
      commitClass,
      verdict,
      rule,
      policy: core.policies.latest().hash,
      catalog: core.pins.hash(),
      dryRun: proposal?.dryRun ? true : undefined,
      error,
      release: release?.record,
    },
    actor: identity.actor,
    session: identity.session?.id,
    action: id,
    names: release?.names,
    contents: {
      input: loggedInput(arrival),
      claims: proposal?.claims,
      released: release?.text,
      refusal,
    },
  });
}
