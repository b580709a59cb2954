import { SallyportError } from '../../contract/errors.ts';
import type { ActionRecord } from '../approval/actions.ts';
import type { Core } from '../core.ts';
import type { Identity } from '../identity/identify.ts';
import { isTainted, type Session } from '../identity/sessions.ts';
import { decide } from './decide.ts';
import type { Decision, PolicyInForce, Principal, Proposed } from './decision.ts';

export function policyInForce({ policies, settings, locks }: Core): PolicyInForce {
  const { stopped, agentEnabled } = settings.get();
  return { ...policies.inForce(), stopped, agentEnabled, locks };
}

function standingOf(core: Core, session: Session): NonNullable<Principal['session']> {
  const { kb, scopes, kind } = session;
  const grants = core.grants.inForce(session);
  const local = kind === 'drawer';
  const lock = local ? 'agent' : 'outsideAgents';
  return { kb, scopes, grants, tainted: isTainted(session), local, lock };
}

export function principalOf(core: Core, { kind, user, session }: Identity): Principal {
  return { kind, roles: user.roles, session: session && standingOf(core, session) };
}

/** Decides a call as it arrives, and counts it against the rate limits if it passes. */
export function judge(core: Core, identity: Identity, principal: Principal, proposed: Proposed) {
  // A person's agents share one count, so opening more sessions gains nothing.
  const who = `${identity.kind}:${identity.user.id}`;
  const recentCalls = (ruleIndex: number) => core.rates.recent(who, ruleIndex);
  const decision = decide(
    proposed,
    { ...principal, recentCalls },
    policyInForce(core),
    core.catalog,
  );
  if (decision.verdict !== 'deny') core.rates.count(who, decision.counted);
  return decision;
}

/**
 * Decides a recorded action again, under today's policy and its owner's rights today. A card
 * outlives its session and the agent's switch, and was already counted against rate limits.
 */
export function judgeAgain(core: Core, record: ActionRecord): Decision {
  const { frozen, objectsTouched, grant } = record;
  if (!frozen) throw new SallyportError('conflict', `${record.id} holds no call that could run.`);
  const owner = core.users.get(record.owner);
  const session = record.session === undefined ? undefined : core.sessions.get(record.session);
  const standing = session && { ...standingOf(core, session), local: false };
  if (standing && grant !== undefined) {
    // Its uses were taken when the grant was cited.
    standing.grants = standing.grants
      .filter(({ id }) => id === grant)
      .map((g) => ({ ...g, used: 0 }));
  }
  const principal: Principal = {
    kind: record.session === undefined ? 'person' : 'agent',
    roles: owner && !owner.disabled ? owner.roles : [],
    session: standing,
  };
  return decide({ ...frozen, objectsTouched }, principal, policyInForce(core), core.catalog);
}
