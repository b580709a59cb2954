import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../gateway/transports/connect.ts';
import { workspaceForCli } from '../support/cli.ts';
import { ADMIN } from '../support/workspace.ts';

async function freeWorkspace(options = {}) {
  const workspace = await workspaceForCli(options);
  onTestFinished(() => workspace.close());
  return workspace;
}

async function open(home, options) {
  const connection = await connect(home, options);
  onTestFinished(() => connection.close());
  return connection;
}

test('a second process attaches: calls, refusals and notices all cross the socket', async () => {
  const { home } = await freeWorkspace();
  const owner = await open(home, { share: true });
  const guest = await open(home, { share: false });
  expect([owner.attached, guest.attached]).toEqual([false, true]);
  expect(fs.statSync(path.join(home, 'attach')).mode & 0o777).toBe(0o700);

  const { token } = await guest.login(ADMIN);
  const notices = [];
  const unsubscribe = await guest.subscribe(token, (notice) => notices.push(notice));
  const reason = 'one\nline\u2028or three';
  const card = await guest.submit(token, { operation: 'agent.enable', reason });
  expect(card.manifest.reason).toBe(reason);
  await vi.waitFor(() => expect(notices).toContainEqual(expect.objectContaining({ id: card.id })));

  unsubscribe();
  const seen = notices.length;
  const waiting = guest.action(token, card.id, 30);
  await owner.submit(token, { operation: 'approval.reject', input: { id: card.id } });
  expect((await waiting).status).toBe('rejected');
  expect(notices).toHaveLength(seen);

  await expect(guest.submit(token, { operation: 'no.such' })).rejects.toMatchObject({
    code: 'denied',
    actionId: expect.any(String),
  });
  await expect(guest.subscribe('nothing', () => {})).rejects.toMatchObject({
    code: 'unauthenticated',
  });
});

test('a workspace whose path is too long for a socket can still be attached to', async () => {
  const top = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const parent = path.join(top, 'é'.repeat(100));
  fs.mkdirSync(parent);
  const { home } = await freeWorkspace({ parent });
  await open(home, { share: true });
  const guest = await open(home, { share: false });
  expect(guest.attached).toBe(true);
  expect(await guest.login(ADMIN)).toHaveProperty('token');
});

test('it waits for an owner that does not share, and then names the lock', async () => {
  const { home } = await freeWorkspace();
  const owner = await open(home, { share: false });
  await expect(connect(home, { share: false, lockWaitMs: 100 })).rejects.toMatchObject({
    code: 'workspace_locked',
    message: expect.stringContaining(home),
  });
  const next = open(home, { share: false });
  setTimeout(() => owner.close(), 150);
  expect((await next).attached).toBe(false);
});

test('after kill -9, guests are told, and the socket left behind hinders nobody', async () => {
  const workspace = await freeWorkspace();
  const first = await workspace.serve();
  const second = await workspace.serve();
  const guest = await open(workspace.home, { share: false });
  const { token } = await guest.login(ADMIN);
  const card = await guest.submit(token, { operation: 'agent.enable' });
  const waiting = guest.action(token, card.id, 30).catch((error) => error);

  await first.stop('SIGKILL');
  expect((await waiting).message).toMatch(/has stopped/);
  expect((await guest.lost).code).toBe('ledger_unavailable');
  await expect(guest.login(ADMIN)).rejects.toThrow(/has stopped/);
  expect(await second.exited).toBe(1);
  expect(fs.existsSync(path.join(workspace.home, 'attach/socket'))).toBe(true);

  const third = await workspace.serve();
  const { json } = await workspace.call('approval.list');
  expect(json.result.actions.map(({ id }) => id)).toEqual([card.id]);
  expect(await third.stop('SIGINT')).toBe(0);
  expect(fs.existsSync(path.join(workspace.home, 'attach'))).toBe(false);
});
