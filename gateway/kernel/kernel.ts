import type { Connection } from '../contract/connection.ts';
import type { Caller } from '../contract/handlers.ts';
import { GATE_LIMITS } from '../contract/limits.ts';
import type { Notice } from '../contract/notice.ts';
import { createEvidence } from '../evidence/evidence.ts';
import { decisionHandlers } from './approval/decision-handlers.ts';
import type { Erasure } from './approval/erase-values.ts';
import { grantHandlers } from './approval/grant-handlers.ts';
import { watchClock } from './control/clock-watch.ts';
import { controlHandlers } from './control/control-handlers.ts';
import { foundWorkspace } from './control/found-workspace.ts';
import { createListenerSwitch } from './control/listener-switch.ts';
import { openEpoch, type Replaced } from './control/open-epoch.ts';
import { deleteOldActions, sweep, type RetentionTask } from './control/sweep.ts';
import { createCore, type Core, type KernelOptions } from './core.ts';
import { fetchAction, submit } from './gate/submit.ts';
import { checkKeyIsLive, identify, requesterOf } from './identity/identify.ts';
import { login } from './identity/login.ts';
import { openSession, sessionHandlers } from './identity/session-handlers.ts';
import type { SessionRequest } from './identity/sessions.ts';
import { userHandlers } from './identity/user-handlers.ts';
import { createLifecycle } from './lifecycle.ts';
import { recordCatalog } from './policy/catalog-pins.ts';
import { policyHandlers } from './policy/policy-handlers.ts';
import { recordRelease, type Released } from './release/record-release.ts';
import { viewFor } from './release/view.ts';
import { subscribe } from './subscribe.ts';

export type Kernel = ReturnType<typeof createKernel>;

/** Assembles the fixed controls over an open ledger. The app must `install` every handler. */
export function createKernel(options: KernelOptions) {
  const lifecycle = createLifecycle();
  const { admit, inBackground } = lifecycle;
  const core = createCore(options, { ...lifecycle, signCheckpoint });
  const { ledger, log, clock, settings, sessions, vault } = core;
  const evidence = createEvidence({
    db: ledger.db,
    log,
    commit: (work) => ledger.commit(work),
    get workspaceId() {
      return settings.get().workspace;
    },
    now: () => clock.now(),
    keys: vault.keys,
    rotateSigningKey: vault.rotateSigningKey,
    forbiddenSources: async ({ groups }, kb) =>
      viewFor(await core.labels(kb), groups, false).forbiddenSources,
  });
  const retentionTasks: RetentionTask[] = [
    ({ auditBeforeMs }) => evidence.prune(auditBeforeMs),
    () => deleteOldActions(core, evidence.prunedBefore()),
    ({ transcriptsBeforeMs }) => evidence.forgetPassages(transcriptsBeforeMs),
  ];
  core.eraseListeners.push(evidence.erase);
  const checkClock = watchClock(core);
  const listenerSwitch = createListenerSwitch(core, options.listen);
  let sweeper: NodeJS.Timeout | undefined;

  function signCheckpoint(): void {
    if (vault.isUnlocked() && log.head().size > 0) inBackground(evidence.checkpoint());
  }

  function sweepNow(): Promise<void> {
    checkClock();
    return sweep(core, retentionTasks);
  }

  /** Nothing dispatches or listens before the first sign-in. */
  function startOnce(): void {
    if (sweeper || lifecycle.isClosing()) return;
    sweeper = setInterval(() => inBackground(sweepNow()), GATE_LIMITS.sweepSeconds * 1000).unref();
    inBackground(sweepNow());
    inBackground(listenerSwitch.follow());
  }

  function identified(credential: string) {
    checkClock();
    return identify(core, credential);
  }

  const door: Omit<Connection, 'close'> = {
    login: (credentials, via) =>
      admit(async () => {
        checkClock();
        const signedIn = await login(core, credentials, via);
        startOnce();
        return signedIn;
      }),
    submit: (credential, proposal) =>
      admit(async () => submit(core, identified(credential), proposal)),
    action: (credential, id, waitSeconds = 0) =>
      admit(async () => fetchAction(core, identified(credential), id, waitSeconds)),
    subscribe: (token, listener) =>
      admit(() => Promise.resolve().then(() => subscribe(core, identified(token), listener))),
  };

  return {
    ...door,
    ledger,
    log,
    clock,
    signCheckpoint,
    install: core.handlers.install,
    connectorSecrets: vault.connectorSecrets,
    acceptance: evidence.acceptance,
    catalog: {
      get: core.liveCatalog.get,
      connect: core.liveCatalog.connect,
      /** The connectors' reviews are no longer as they were. */
      changed: core.liveCatalog.drop,
      /** Inside a commit. */
      record: () => recordCatalog(core),
    },
    handlers: {
      ...userHandlers(core),
      ...sessionHandlers(core),
      ...decisionHandlers(core),
      ...grantHandlers(core),
      ...policyHandlers(core),
      ...controlHandlers(core),
      ...listenerSwitch.handlers,
      ...evidence.handlers,
    },
    publish: (notice: Notice) => core.notices.publish(notice),
    onNotice: (listener: (notice: Notice) => void) => core.notices.listen(listener),
    callerOf: (actionId: string) => requesterOf(core, actionId),
    /** Those that may yet run, or that wait for a person to say whether they did. */
    openActionIds: core.actions.openIds,
    openActions: () => core.actions.openIds().map((id) => core.actions.required(id)),
    statusOf: (action: string) => core.actions.required(action).status,
    /** False once retention has deleted it. */
    hasAction: (action: string) => core.actions.get(action) !== undefined,
    policy: () => core.policies.inForce(),
    asInForce: core.policies.asInForce,
    isStopped: () => settings.get().stopped,
    agentEnabled: () => settings.get().agentEnabled && !core.locks.agent,
    locks: core.locks,
    identity: () => ({ workspace: settings.get().workspace, epoch: settings.get().epoch }),
    users: () => core.users.all().map(({ id, roles, disabled }) => ({ id, roles, disabled })),
    sessions: {
      open: (caller: Caller, request: SessionRequest) => openSession(core, caller, request),
      get: sessions.get,
      isLive: sessions.isLive,
      close: sessions.close,
      onClosed: sessions.onClosed,
    },
    /** For text that reaches an agent other than as the answer to a call. Await it first. */
    recordRelease: (session: string, of: Exclude<Released, 'action'>, text: string) =>
      ledger.commit(() => {
        checkKeyIsLive(core, session);
        recordRelease(core, session, of, text);
      }),
    /** The task runs daily, unless there is a legal hold or the clock is in doubt. */
    onSweep: (task: RetentionTask) => void retentionTasks.push(task),
    /** The listener runs inside the commit that records a purge. */
    onErase: (listener: (erasure: Erasure) => void) => void core.eraseListeners.push(listener),
    /** What it finds goes on each card that changes the policy. */
    onPolicyReview: (review: Core['reviewPolicy']) => void (core.reviewPolicy = review),
    sweep: () => admit(sweepNow),
    whileWritesPause: core.runs.whilePaused,
    found: foundWorkspace.bind(null, core),

    /** For a restored ledger, in place of `login`, so that none of its jobs is started. */
    async openEpoch(credentials: unknown, replaced: Replaced | undefined): Promise<void> {
      const { token } = await login(core, credentials);
      await openEpoch(core, identify(core, token), replaced);
    },

    /** Ends all work and signs the log. What was running is taken up at the next start. */
    async close(): Promise<void> {
      lifecycle.beginClosing();
      clearInterval(sweeper);
      inBackground(listenerSwitch.follow());
      core.runs.interrupt({ by: 'shutdown' });
      core.statusWatchers.endAll();
      await lifecycle.drained();
      // Whatever a full disk held back gets a last try.
      inBackground(ledger.commit(() => ledger.afterCommit(signCheckpoint)));
      await lifecycle.drained();
    },
  };
}
