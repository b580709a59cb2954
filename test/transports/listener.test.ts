import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../gateway/transports/connect.ts';
import { createClient, httpConnection } from '../../gateway/transports/http/client.ts';
import { workspaceForCli } from '../support/cli.ts';
import { freePort } from '../support/free-port.ts';
import { ADMIN } from '../support/workspace.ts';

const locks = { listener: '/etc/sallyport/locks.json' };

async function freeWorkspace(prepare?) {
  const workspace = await workspaceForCli({}, prepare);
  onTestFinished(() => workspace.close());
  return workspace;
}

/** Owns the workspace as the window does. */
async function openAsWindow({ home }, options = {}) {
  const connection = await connect(home, { share: true, hostsListener: true, ...options });
  onTestFinished(() => connection.close());
  async function signIn() {
    return createClient(connection, (await connection.login(ADMIN)).token);
  }
  return { signIn, close: connection.close };
}

const answersAt = (port) =>
  httpConnection(`http://127.0.0.1:${port}`)
    .login(ADMIN)
    .then(
      () => true,
      () => false,
    );

test('it is off until a card is approved, follows the port, and goes off at once', async () => {
  const admin = await (await openAsWindow(await freeWorkspace())).signIn();
  const approve = ({ id, digest }) => admin.submit('approval.approve', { id, digest });
  const port = await freePort();
  const card = await admin.submit('listener.enable', { port });
  expect(card.status).toBe('awaiting_approval');
  expect(await admin.call('listener.status', {})).toEqual({});
  expect(await answersAt(port)).toBe(false);

  await approve(card);
  expect(await admin.call('listener.status', {})).toEqual({
    port,
    url: `http://127.0.0.1:${port}`,
  });
  expect(await answersAt(port)).toBe(true);

  const next = await freePort();
  await approve(await admin.submit('listener.enable', { port: next }));
  await admin.call('listener.status', {});
  expect([await answersAt(port), await answersAt(next)]).toEqual([false, true]);
  await admin.call('listener.disable', {});
  expect(await answersAt(next)).toBe(false);
});

test('it waits for a sign-in, reports a port that is taken, and ends with the app', async () => {
  const port = await freePort();
  const workspace = await freeWorkspace(async ({ run, events }) => {
    await run('listener.enable', { port });
    expect(JSON.stringify(events())).toContain('listener.set');
    expect((await run('listener.status')).problem).toContain('window');
  });
  const window = await openAsWindow(workspace);
  const squatter = createServer();
  await once(squatter.listen(port, '127.0.0.1'), 'listening');
  const admin = await window.signIn();
  expect((await admin.call('listener.status', {})).problem).toContain(`port ${port}`);

  await once(squatter.close(), 'close');
  expect(await admin.call('listener.status', {})).toHaveProperty('url');
  await window.close();
  expect(await answersAt(port)).toBe(false);
});

test("the machine's lock beats the setting, the card and serve", async () => {
  const port = await freePort();
  const workspace = await freeWorkspace(({ run }) => run('listener.enable', { port }));
  const admin = await (await openAsWindow(workspace, { locks })).signIn();
  expect(await admin.call('listener.status', {})).toEqual({});
  expect(await answersAt(port)).toBe(false);
  await expect(admin.submit('listener.enable', { port })).rejects.toThrow(locks.listener);
  await expect(workspace.serve()).rejects.toThrow(locks.listener);
});
