import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createDesk } from '../../electron/desk.ts';
import { ADMIN, APPROVER, openTestWorkspace } from '../support/workspace.ts';

const MINUTE_MS = 60_000;
let workspace, desk, sent;

const submit = (operation, input = {}, asGuest = false) =>
  desk.requests.submit({ proposal: { operation, input }, asGuest });
const state = () => desk.requests.state();

beforeEach(async () => {
  workspace = await openTestWorkspace({ secondApprover: true });
  await workspace.gateway.close();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  sent = [];
  desk = createDesk(workspace, {
    send: (event) => sent.push(event),
    resetPage: () => sent.push({ type: 'reset' }),
    notify() {},
  });
  await desk.requests.signIn(ADMIN);
});
afterEach(async () => {
  await desk.close();
  vi.useRealTimers();
  await workspace.close();
});

test('the window locks after the idle time, counted from the last input', async () => {
  await vi.advanceTimersByTimeAsync(14 * MINUTE_MS);
  desk.noteActivity();
  await vi.advanceTimersByTimeAsync(14 * MINUTE_MS);
  // The page's own reads are no sign that anyone is there.
  await submit('user.list');
  await vi.advanceTimersByTimeAsync(2 * MINUTE_MS);
  expect(await state()).toMatchObject({ phase: 'locked', user: ADMIN.name });
  await expect(submit('user.list')).rejects.toThrow('locked');
  await expect(desk.requests.signInGuest(APPROVER)).rejects.toThrow('locked');

  desk.noteActivity();
  await expect(desk.requests.signIn({ ...ADMIN, passphrase: 'wrong' })).rejects.toThrow();
  expect((await state()).phase).toBe('locked');
  await desk.requests.signIn(ADMIN);
  expect((await submit('user.list')).status).toBe('executed');
});

test('a new idle time holds at once', async () => {
  const { id, digest } = await submit('policy.set', { idleLockMinutes: 1 });
  await submit('approval.approve', { id, digest });
  await submit('user.list');
  await vi.advanceTimersByTimeAsync(MINUTE_MS + 1000);
  expect((await state()).phase).toBe('locked');
});

test('a locked page hears no notices, and can still stop everything', async () => {
  desk.requests.lock();
  sent.length = 0;
  expect((await submit('emergency.stop')).status).toBe('executed');
  expect(sent.filter(({ type }) => type !== 'window')).toEqual([]);
});

test("a guest can only decide, and the owner's input does not keep them signed in", async () => {
  const { id, digest } = await submit('agent.enable');
  await desk.requests.signInGuest(APPROVER);
  await expect(submit('session.open', { kb: 'any' }, true)).rejects.toMatchObject({
    code: 'denied',
  });
  await vi.advanceTimersByTimeAsync(4 * MINUTE_MS);
  expect(await submit('approval.approve', { id, digest }, true)).toMatchObject({
    decidedBy: APPROVER.name,
  });
  await vi.advanceTimersByTimeAsync(4 * MINUTE_MS);
  expect((await state()).guest).toBe(APPROVER.name);

  desk.noteActivity();
  await submit('approval.list', {}, true);
  await vi.advanceTimersByTimeAsync(2 * MINUTE_MS);
  expect(await state()).toMatchObject({ phase: 'signed_in', guest: undefined });
  await expect(submit('approval.list', {}, true)).rejects.toMatchObject({
    code: 'unauthenticated',
  });
});

test('a lock signs the guest out', async () => {
  await desk.requests.signInGuest(APPROVER);
  desk.requests.lock();
  await desk.requests.signIn(ADMIN);
  expect((await state()).guest).toBeUndefined();
});

test('a sign-in that ended elsewhere returns the window to the sign-in screen', async () => {
  await submit('user.sign_out');
  await expect(submit('user.list')).rejects.toMatchObject({ code: 'unauthenticated' });
  expect(sent.at(-1)).toEqual({ type: 'reset' });
  expect((await state()).phase).toBe('signed_out');
});
