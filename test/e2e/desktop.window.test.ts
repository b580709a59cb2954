import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished, test } from 'vitest';
import { workspaceForCli } from '../support/cli.ts';
import { ADMIN, openTestWorkspace } from '../support/workspace.ts';
import { kb, rename, sharePrepared } from './support/prepared.ts';
import { expect, launchOptions, openWindow, SLOW } from './support/window.ts';

const shared = sharePrepared();

test('a locked workspace says so; the window is remembered, and there is only one', async () => {
  const workspace = await openTestWorkspace();
  let w = await openWindow(workspace.folder);
  onTestFinished(() => w.close().finally(workspace.close));
  await expect(w.alert).toContainText(/another/i, SLOW);
  await w.look('unavailable');
  await workspace.gateway.close();
  await w.press('Try again');
  await w.signIn(ADMIN);
  await expect(w.page.getByRole('navigation')).toBeVisible();

  const { executablePath, args, env } = launchOptions(workspace.folder);
  await w.native.evaluate((window) => window.hide());
  expect(await once(spawn(executablePath, args, { env, stdio: 'ignore' }), 'exit')).toEqual([
    0,
    null,
  ]);
  await expect.poll(() => w.native.evaluate((window) => window.isVisible())).toBe(true);

  await w.native.evaluate((window) => window.setSize(900, 600));
  await expect.poll(() => w.page.evaluate(() => innerWidth)).toBe(900);
  await w.menu('dark');
  await w.close();
  w = await openWindow(workspace.folder, { size: null });
  expect(await w.native.evaluate((window) => window.getSize())).toEqual([900, 600]);
  expect(await w.page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(
    true,
  );
});

test('shortcuts and right-click menus work, sleep locks, and the window outlives the `serve` it joined', async () => {
  const workspace = await workspaceForCli();
  const server = await workspace.serve();
  const w = await openWindow(workspace.folder);
  onTestFinished(() => server.stop().then(w.close).finally(workspace.close));
  const heading = (name) => w.page.getByRole('heading', { name, exact: true });
  // Playwright's own keys go straight to the page, and never reach the menu.
  const control = (keyCode) =>
    w.native.evaluate(({ webContents }, keyCode) => {
      for (const type of ['keyDown', 'keyUp'])
        webContents.sendInputEvent({ type, keyCode, modifiers: ['control'] });
    }, keyCode);
  await w.signIn(ADMIN);
  await expect(w.page.getByRole('navigation')).toBeVisible();

  for (const [index, screen] of [
    'Knowledge',
    'Inbox',
    'History',
    'Sessions',
    'Audit log',
    'Verify',
  ].entries()) {
    await control(String(index + 1));
    await expect(heading(screen)).toBeVisible();
  }
  await control('=');
  await expect.poll(() => w.page.evaluate(() => innerWidth)).toBeLessThan(1280);
  await control('0');
  await expect.poll(() => w.page.evaluate(() => innerWidth)).toBe(1280);
  await control('K');
  await expect(w.page.getByRole('dialog')).toContainText('Go to Inbox');

  await w.app.evaluate(({ Menu }) => {
    Menu.prototype.popup = function () {
      globalThis.offered = this.items.filter(({ enabled }) => enabled).map(({ role }) => role);
    };
  });
  const offered = () => w.app.evaluate(() => globalThis.offered);
  const field = w.page.getByRole('dialog').locator('input');
  await field.fill('inbox');
  await field.selectText();
  await field.click({ button: 'right', position: { x: 20, y: 15 } });
  await expect.poll(offered).toEqual(expect.arrayContaining(['cut', 'copy', 'selectall']));

  await w.app.evaluate(({ powerMonitor }) => powerMonitor.emit('suspend'));
  await expect(heading('Locked')).toBeVisible();
  await expect(w.page.getByRole('dialog')).toBeHidden();
  await w.fill({ Passphrase: ADMIN.passphrase });
  await w.page.getByLabel('Passphrase').selectText();
  await w.page.getByLabel('Passphrase').click({ button: 'right', position: { x: 20, y: 15 } });
  await expect.poll(offered).not.toContain('copy');
  await w.press('Unlock');
  await expect(field).toHaveValue('inbox');

  await server.stop('SIGKILL');
  await expect(heading('Sign in')).toBeVisible();
  await expect(w.page.getByRole('status')).toContainText('has stopped');
  await w.look('serve-lost');
  await w.signIn(ADMIN);
  await expect(w.page.getByRole('navigation')).toBeVisible();
  await control('L');
  await expect(heading('Locked')).toBeVisible();
  await control('.');
  await expect(w.button('Stop everything')).toBeVisible();
});

test('cards that arrive while the person is away raise one notification, which holds no data', async () => {
  const { w, workspace } = await shared();
  await w.app.evaluate(({ Notification }) => {
    globalThis.shown = [];
    Notification.prototype.show = function () {
      globalThis.shown.push(this);
    };
  });
  await w.native.evaluate((window) => window.hide());
  await expect.poll(() => w.native.evaluate((window) => window.isFocused())).toBe(false);
  const agent = await workspace.agent(kb);
  await agent.call('ontology.correct', rename('Vessels', 'Kind', 'Class'));
  await agent.call('ontology.correct', rename('Vessels', 'Built', 'Year'));
  expect(await w.app.evaluate(() => globalThis.shown.map(({ body }) => body))).toEqual([
    'A change is waiting for approval.',
  ]);
  await w.app.evaluate(() => globalThis.shown[0].emit('click'));
  await expect(w.page.getByRole('heading', { name: 'Inbox' })).toBeVisible();
});

test('at 1280x720 and 200% zoom, no screen spills sideways and a card can be approved', async () => {
  const { w, workspace } = await shared();
  await workspace.agent(kb);
  await workspace.call('ontology.correct', rename('Vessels', 'Kind', 'Class'));
  await w.native.evaluate(({ webContents }) => webContents.setZoomFactor(2));
  await expect.poll(() => w.page.evaluate(() => innerWidth)).toBe(640);

  for (const screen of [
    'Knowledge',
    'History',
    'Sessions',
    'Audit log',
    'Verify',
    'Users',
    'Policy',
    'Models',
    'Workspace',
    'Inbox',
  ]) {
    await w.goTo(screen);
    await w.look(`zoom-${screen.toLowerCase().replace(' ', '-')}`);
    const spilling = await w.page.evaluate(() =>
      [...document.querySelectorAll('body, main, .screen-scroll, .card-scroll')]
        .filter((box) => box.scrollWidth > box.clientWidth + 1)
        .map((box) => box.className),
    );
    expect(spilling, screen).toEqual([]);
    await expect(w.button('Emergency stop')).toBeInViewport();
  }
  await w.press('Approve');
  await expect(w.page.getByRole('article')).toContainText('Approved by admin');
});
