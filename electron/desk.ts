import type { RequestHandlers, WindowEvent, WindowState } from '../gateway/contract/bridge.ts';
import type { ResultOf } from '../gateway/contract/catalog.ts';
import type { Connection } from '../gateway/contract/connection.ts';
import { SallyportError, toErrorBody } from '../gateway/contract/errors.ts';
import type { Notice } from '../gateway/contract/notice.ts';
import { type Credentials, type Seat, takeSeat } from './seat.ts';
import { openWorkspaceLink, type WorkspacePlace } from './workspace-link.ts';

interface Outlets {
  /** To the page. */
  send: (event: WindowEvent) => void;
  /** Starts the page again, so that nothing one person read or typed is left for the next. */
  resetPage: () => void;
  /** To the desktop, even while the window is locked. */
  notify: (notice: Notice) => void;
}

/** A guest is here to decide cards. The window stays its owner's. */
const DECISIONS = ['approval.approve', 'approval.reject', 'action.settle'];
const GUEST_OPERATIONS = [
  ...DECISIONS,
  'user.current',
  'user.change_passphrase',
  'approval.list',
  'action.list',
];
/** Counted from their last decision, not from any input: the owner's typing must not prolong it. */
const GUEST_IDLE_MS = 5 * 60_000;
/** These can change the policy, and with it the idle time. */
const POLICY_OPERATIONS = ['policy.set', 'action.undo', 'plan.submit'];

/** Who is at the window. It holds their tokens, which the page never sees, and the idle lock. */
export function createDesk(place: WorkspacePlace, { send, resetPage, notify }: Outlets) {
  const { home } = place;
  // When the process that owned the workspace has gone, its sign-ins went with it.
  const link = openWorkspaceLink(place, () => {
    ownerLost = owner !== undefined;
    void signOut();
  });
  let owner: Seat | undefined;
  let guest: Seat | undefined;
  let locked = false;
  let ownerLost = false;
  let shownTo: string | undefined;
  let idleTimer: NodeJS.Timeout | undefined;
  let guestTimer: NodeJS.Timeout | undefined;

  async function state(): Promise<WindowState> {
    if (!owner) return { home, ownerLost, ...(await link.standing()) };
    return { home, phase: locked ? 'locked' : 'signed_in', user: owner.name, guest: guest?.name };
  }

  async function announce() {
    const leftBy = shownTo;
    shownTo = owner?.name;
    if (leftBy !== undefined && leftBy !== shownTo) resetPage();
    else send({ type: 'window', state: await state() });
  }

  async function restartIdleTimer(seat: Seat) {
    const { result } = await seat.connection.submit(seat.token, { operation: 'workspace.status' });
    const { idleLockMinutes } = result as ResultOf<'workspace.status'>;
    clearTimeout(idleTimer);
    idleTimer = setTimeout(lock, idleLockMinutes * 60_000).unref();
  }

  function hear(notice: Notice) {
    notify(notice);
    if (locked || !owner) return;
    send(notice);
    const ran = notice.type === 'action' && notice.status === 'executed';
    if (ran && POLICY_OPERATIONS.includes(notice.operation)) restartIdleTimer(owner).catch(lock);
  }

  async function signIn(credentials: Credentials) {
    const seat = await takeSeat(await link.connection(), credentials, hear);
    await restartIdleTimer(seat);
    const leaving = [owner, guest];
    [owner, guest, locked, ownerLost] = [seat, undefined, false, false];
    await dismiss(leaving);
  }

  async function dismiss(seats: (Seat | undefined)[]) {
    await Promise.all([announce(), Promise.allSettled(seats.map(async (seat) => seat?.leave()))]);
  }

  function signOut() {
    const leaving = [owner, guest];
    [owner, guest, locked] = [undefined, undefined, false];
    clearTimeout(idleTimer);
    return dismiss(leaving);
  }

  function replaceGuest(seat?: Seat) {
    const leaving = guest;
    guest = seat;
    clearTimeout(guestTimer);
    if (seat) guestTimer = setTimeout(() => void replaceGuest(), GUEST_IDLE_MS).unref();
    return dismiss([leaving]);
  }

  function lock() {
    if (!owner || locked) return;
    locked = true;
    void replaceGuest();
  }

  function seatFor(operation: string | undefined, asGuest: boolean | undefined): Seat {
    const seat = asGuest ? guest : owner;
    if (!seat) throw new SallyportError('unauthenticated', 'Sign in first.');
    // The stop only takes power away, so it stays in reach.
    if (locked && operation !== 'emergency.stop') {
      throw new SallyportError('unauthenticated', 'The window is locked. Unlock it first.');
    }
    if (asGuest && operation !== undefined && !GUEST_OPERATIONS.includes(operation)) {
      throw new SallyportError('denied', `${seat.name} is signed in here only to decide cards.`);
    }
    if (asGuest && operation && DECISIONS.includes(operation)) guestTimer?.refresh();
    return seat;
  }

  /** A sign-in can end elsewhere, as when an admin disables the user. */
  async function seated<Result>(
    seat: Seat,
    work: (connection: Connection, token: string) => Promise<Result>,
  ) {
    try {
      return await work(seat.connection, seat.token);
    } catch (error) {
      if (toErrorBody(error).code === 'unauthenticated' && (await seat.hasEnded())) {
        if (seat === owner) await signOut();
        if (seat === guest) await replaceGuest();
      }
      throw error;
    }
  }

  const requests = {
    state,
    signIn,
    signOut,
    lock,
    reopen: () => link.reopen().finally(announce),
    supplied: link.supplied,
    readProfile: link.readProfile,
    setUp: link.create,
    async restore({ backup, ...credentials }) {
      if (owner) throw new SallyportError('conflict', 'Sign out before you restore a backup.');
      await link.restore(backup, credentials);
    },
    recover: async ({ recoveryCode, proposal }) =>
      (await link.connection()).submit(recoveryCode, proposal),
    async signInGuest(credentials) {
      const seat = await takeSeat(seatFor(undefined, false).connection, credentials);
      await (owner && !locked ? replaceGuest(seat) : seat.leave());
    },
    signOutGuest: () => replaceGuest(),
    submit: async ({ proposal, asGuest }) =>
      seated(seatFor(proposal.operation, asGuest), (connection, token) =>
        connection.submit(token, proposal),
      ),
    action: async ({ id, waitSeconds, asGuest }) =>
      seated(seatFor(undefined, asGuest), (connection, token) =>
        connection.action(token, id, waitSeconds),
      ),
  } satisfies Omit<RequestHandlers, 'pick' | 'save'>;

  return {
    requests,
    noteActivity: () => void idleTimer?.refresh(),
    outsideWorkspace: link.outsideWorkspace,
    close: link.close,
  };
}
