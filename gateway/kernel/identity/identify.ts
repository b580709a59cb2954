import { SallyportError } from '../../contract/errors.ts';
import type { Caller, Person } from '../../contract/handlers.ts';
import { agentActor, RECOVERY_ACTOR } from '../../contract/names.ts';
import type { Core } from '../core.ts';
import { openWithRecoveryCode } from '../secrets/recovery-code.ts';
import { KEY_PREFIX, type Session } from './sessions.ts';
import { TOKEN_PREFIX } from './sign-ins.ts';

/** Who a credential belongs to. Nothing that a caller says about itself gets in here. */
export type Identity = { actor: string; user: Person } & (
  | { kind: 'person'; signIn?: string; session?: undefined }
  | { kind: 'agent'; session: Session }
  | { kind: 'recovery'; session?: undefined }
);

const RECOVERY_USER: Person = { id: RECOVERY_ACTOR, name: RECOVERY_ACTOR, roles: [], groups: [] };

function unauthenticated(why: string): SallyportError {
  return new SallyportError('unauthenticated', why);
}

/** A key that is known but no longer live is identified too, so that its refusal is logged. */
export function identify(core: Core, credential: string): Identity {
  if (credential.startsWith(KEY_PREFIX)) {
    const session = core.sessions.byKey(credential);
    const user = session && core.users.get(session.owner);
    if (!user) throw unauthenticated('This workspace has no such key. Open a new session.');
    return { kind: 'agent', actor: agentActor(session.id), user, session };
  }
  if (credential.startsWith(TOKEN_PREFIX)) {
    const signIn = core.signIns.use(credential);
    const user = signIn && core.users.get(signIn.userId);
    if (!user || user.disabled) throw unauthenticated('This sign-in has ended. Sign in again.');
    return { kind: 'person', actor: user.id, user, signIn: signIn.id };
  }
  const vaultKey = openWithRecoveryCode(core.settings.get().recovery, credential);
  if (!vaultKey)
    throw unauthenticated("That is not a token, a key or this workspace's recovery code.");
  core.vault.unlock(vaultKey);
  return { kind: 'recovery', actor: RECOVERY_ACTOR, user: RECOVERY_USER };
}

/** Checked when a call arrives, and again in the commit that lets anything out. */
export function checkKeyIsLive({ sessions, users, vault }: Core, sessionId: string): void {
  const session = sessions.get(sessionId);
  if (!session || !sessions.isLive(session) || users.get(session.owner)?.disabled) {
    throw unauthenticated('This key has expired or was revoked. Open a new session.');
  }
  vault.key();
}

export function callerOf(identity: Identity, actionId: string): Caller {
  const { actor, user, session } = identity;
  const signIn = identity.kind === 'person' ? identity.signIn : undefined;
  return { actionId, actor, user, session: session?.id, signIn };
}

/** Whoever asked for a recorded action, as they stand today. */
export function requesterOf({ actions, users }: Core, actionId: string): Caller {
  const { actor, owner, session } = actions.required(actionId);
  return { actionId, actor, session, user: users.named(users.nameOf(owner)) };
}

export function personOf({ actor, user, signIn }: Caller): Identity {
  return { kind: 'person', actor, user, signIn };
}

export function requesterName({ kind, actor, user }: Identity): string {
  return kind === 'person' ? user.name : actor;
}

/** The caller's own key, for signing an approval or a grant. */
export function signingKeyOf({ signIns }: Core, { signIn = '' }: Caller) {
  const key = signIns.get(signIn)?.signingKey;
  if (!key) throw unauthenticated('This sign-in has ended. Sign in again.');
  return key;
}
