import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { openWithKernel } from '../../gateway/app/gateway.ts';
import { createWorkspace } from '../../gateway/app/workspace.ts';

export const ADMIN = { name: 'admin', passphrase: 'the first passphrase' };
export const APPROVER = { name: 'second', passphrase: 'the second passphrase' };

/** A clock that a test can move. It still ticks, as a real one does. */
export function movableClock() {
  let offsetMs = 0;
  return { now: () => Date.now() + offsetMs, move: (ms) => void (offsetMs += ms) };
}

function callerOn(workspace, credential) {
  const call = (operation, input = {}, extra = {}) =>
    workspace.gateway.submit(credential(), { operation, input, ...extra });
  const get = (id, waitSeconds = 0) => workspace.gateway.action(credential(), id, waitSeconds);

  /** Waits until the gateway has done its part: the action is a card, or is over. */
  async function settled(action) {
    while (['preparing', 'resume_pending', 'dispatching'].includes(action.status)) {
      action = await get(action.id, 0.05);
    }
    return action;
  }

  return {
    call,
    get,
    settled,
    approve: async ({ id, digest }) => settled(await call('approval.approve', { id, digest })),
    /** Submits, has the card approved if there is one, and returns the result or throws. */
    async run(operation, input = {}) {
      let action = await settled(await call(operation, input));
      if (action.status === 'awaiting_approval') action = await workspace.approver.approve(action);
      if (action.status === 'executed') return action.result;
      throw Object.assign(
        new Error(`${operation} ${action.status}: ${action.error?.message}`),
        action.error,
      );
    },
  };
}

/**
 * A real gateway in a temporary folder, with its admin signed in. Under `strict`, or with
 * `secondApprover`, `approver` is a second person. Other options go to the gateway.
 */
export async function openTestWorkspace({
  preset = 'solo',
  secondApprover = preset === 'strict',
  profile = undefined,
  ...given
} = {}) {
  const folder = mkdtempSync(path.join(given.parent ?? tmpdir(), 'sallyport-test-'));
  const home = path.join(folder, 'home');
  const options = { env: {}, scryptCost: 16, ...given };
  const approver = secondApprover ? APPROVER : undefined;
  const created = await createWorkspace(home, { admin: ADMIN, approver, preset, profile }, options);

  const workspace = {
    ...created,
    folder,
    home,
    options,

    /** Writes a file beside the workspace, and returns its path. */
    file(name, content) {
      const file = path.join(folder, 'files', name);
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, content);
      return file;
    },
    as: (credential) => callerOn(workspace, () => credential),
    async signIn(credentials) {
      const { token } = await workspace.gateway.login(credentials);
      return { ...workspace.as(token), token };
    },
    async addUser(name, roles, groups = []) {
      const passphrase = `the passphrase of ${name}`;
      await workspace.run('user.create', { name, roles, groups, passphrase });
      return { ...(await workspace.signIn({ name, passphrase })), name, passphrase };
    },
    /** A session on `kb`, as something to make calls with. */
    async agent(kb, more = {}, owner = workspace) {
      const { id, key } = await owner.run('session.open', { kb, ...more });
      return { ...workspace.as(key), id, key };
    },
    events: () =>
      workspace.kernel.ledger.db
        .prepare('SELECT body FROM audit_events WHERE body IS NOT NULL ORDER BY seq')
        .pluck()
        .all()
        .map((body) => JSON.parse(body)),

    async open({ signIn = true, ...more } = {}) {
      const { kernel, ...gateway } = openWithKernel(home, { ...options, ...more });
      Object.assign(workspace, { kernel, gateway });
      if (!signIn) return;
      workspace.token = (await gateway.login(ADMIN)).token;
      workspace.approver = approver ? await workspace.signIn(approver) : workspace;
    },
    async restart(more) {
      await workspace.gateway.close();
      await workspace.open(more);
    },
    async close() {
      await workspace.gateway.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  Object.assign(
    workspace,
    callerOn(workspace, () => workspace.token),
  );
  await workspace.open();
  return workspace;
}
