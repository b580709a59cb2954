import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished, test } from 'vitest';
import { ADMIN, APPROVER } from '../support/workspace.ts';
import { expect, openWindow, SLOW } from './support/window.ts';

async function openFresh(env = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-window-'));
  const w = await openWindow(folder, { env });
  onTestFinished(() => w.close().finally(() => rmSync(folder, { recursive: true })));
  return w;
}

const typed = (label, { name, passphrase }) => ({
  [label]: name,
  Passphrase: passphrase,
  'Repeat the passphrase': passphrase,
});

test('with self-approval forced off, set-up enrols a second approver, who signs the first card', async () => {
  const w = await openFresh({ SALLYPORT_ALLOW_SELF_APPROVAL: 'false' });
  await w.press(/^I only want to verify a register/);
  await expect(w.page.getByRole('heading', { name: 'Verify', exact: true })).toBeVisible();
  await w.look('verify-alone');
  await w.press('Back');

  await w.press(/^Set up a workspace/);
  await w.fill(typed('Name', ADMIN));
  await w.press('Continue');
  await w.fill(typed("Second approver's name", { ...APPROVER, name: ADMIN.name }));
  await w.press('Create the workspace');
  await expect(w.alert).toContainText(/name|already|another|different/, SLOW);
  await w.look('second-approver-set-up');
  await w.fill({ "Second approver's name": APPROVER.name });
  await w.press('Create the workspace');
  await w.tick('I have put the recovery code');
  // Closing now would lose the code, so the window asks first.
  w.page.on('dialog', () => {});
  const asked = await w.app.evaluate(
    ({ BrowserWindow, dialog }) =>
      new Promise((resolve) => {
        dialog.showMessageBoxSync = (_, { message, cancelId }) => (resolve(message), cancelId);
        BrowserWindow.getAllWindows()[0].close();
      }),
  );
  expect(asked).toContain('recovery code');
  await w.press('Continue');

  await w.press('Skip this for now');
  await w.press(/^Use the sample/);
  await expect(w.card).toContainText('turned off by SALLYPORT_ALLOW_SELF_APPROVAL', SLOW);
  await w.press('Approver signs in…');
  await w.signIn(APPROVER);
  await w.approveCard();
  await expect(w.page.getByRole('grid')).toBeVisible();
  await expect(w.page.getByText('No model yet')).toBeVisible();
  await w.look('no-model');

  // The approver left with the card, and on their own sign-in sees only what their role can use.
  await w.goTo('Inbox');
  await expect(w.button('Second approver…')).toBeVisible();
  await w.press(/^Account/);
  await w.choose('Sign out');
  await w.signIn(APPROVER);
  await expect(w.page.getByRole('heading', { name: 'Inbox' })).toBeVisible(SLOW);
  await expect(w.page.getByRole('navigation')).not.toContainText(/Users|Policy|Audit/);
});

test('a value of SALLYPORT_ALLOW_SELF_APPROVAL that is not understood stops start-up', async () => {
  const w = await openFresh({ SALLYPORT_ALLOW_SELF_APPROVAL: 'nope' });
  await expect(w.alert).toContainText('SALLYPORT_ALLOW_SELF_APPROVAL is "nope"');
});

test('under Strict nobody approves their own card, and the recovery code replaces a lost approver', async () => {
  const w = await openFresh();
  const cora = { name: 'Cora', passphrase: 'a lantern on the mole' };
  await w.press(/^Set up a workspace/);
  await w.fill(typed('Name', ADMIN));
  await w.press('Continue');
  await w.tick('Strict');
  await w.fill(typed("Second approver's name", APPROVER));
  await w.look('strict');
  await w.press('Create the workspace');
  const code = await w.page.getByLabel('Recovery code', { exact: true }).innerText(SLOW);
  await w.tick('I have put the recovery code');
  await w.press('Continue');
  await w.press('Skip this for now');
  await w.press(/^Use the sample/);
  await expect(w.card).toContainText('Someone else must approve this.', SLOW);
  await w.press('Decide later');
  await w.press('Skip this for now');

  await w.goTo('Users');
  await w.press(`Disable ${APPROVER.name}`);
  await w.press('Disable');
  await expect(w.page.getByText('Nobody can approve your changes.')).toBeVisible();
  await w.look('no-approver');
  await w.press(/^Account/);
  await w.choose('Sign out');
  await w.press('Use the recovery code');
  await w.tick('Add the missing second approver');
  await w.fill({ ...typed('Name', cora), 'Recovery code': code });
  await w.press('Continue');
  await w.tick('I have put the recovery code');
  await w.press('Continue');
  await w.fill({
    'Current passphrase': cora.passphrase,
    'New passphrase': 'one that only I know',
    'Repeat the new passphrase': 'one that only I know',
  });
  await w.press('Change');
  await w.press('Approve');
  await expect(w.page.getByRole('article')).toContainText('Approved by Cora', SLOW);
});
