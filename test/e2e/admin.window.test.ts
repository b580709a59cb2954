import path from 'node:path';
import { test } from 'vitest';
import { ADMIN } from '../support/workspace.ts';
import { kb, openPrepared, rename, sharePrepared } from './support/prepared.ts';
import { expect, SLOW } from './support/window.ts';

const twice = (passphrase) => ({ Passphrase: passphrase, 'Repeat the passphrase': passphrase });

async function signOut(w) {
  await w.press(/^Account/);
  await w.choose('Sign out');
}

const shared = sharePrepared();

test('an admin adds, edits and disables a user; passphrases are changed and recovered', async () => {
  const { w, workspace } = await openPrepared({ sample: false });
  const bram = { name: 'Bram', passphrase: 'tide tables and tea' };
  await w.goTo('Users');
  await w.press('Add a user…');
  await w.fill({ Name: ' Bram ', ...twice(bram.passphrase), 'Reader groups': 'Finance\n' });
  await w.tick('Operator');
  await w.look('add-user');
  await w.press('Review…');
  await w.card.getByText('Exact call').click(SLOW);
  await expect(w.card.locator('pre')).not.toContainText(bram.passphrase);
  await w.approveCard();
  await w.press('Edit Bram');
  await w.tick('Approver');
  await w.press('Review…');
  await w.approveCard();
  await expect(w.page.getByRole('row', { name: /Bram/ })).toContainText(/Approver.*Finance/);
  await w.look('users');
  await workspace.signIn(bram);
  await w.press('Disable Bram');
  await w.press('Disable');
  await expect(w.page.getByRole('row', { name: /Bram/ })).toContainText('Disabled');
  await expect(workspace.signIn(bram)).rejects.toMatchObject({ code: 'unauthenticated' });

  await w.press(/^Account/);
  await w.choose('Change passphrase…');
  await w.fill({
    'Current passphrase': 'not this one',
    'New passphrase': 'a second thought',
    'Repeat the new passphrase': 'a second thought',
  });
  await w.press('Change');
  await expect(w.alert).toContainText('passphrase', SLOW);
  await w.fill({ 'Current passphrase': ADMIN.passphrase });
  await w.press('Change');
  await expect(w.page.getByText('Your passphrase is changed')).toBeVisible(SLOW);

  await signOut(w);
  await w.press('Use the recovery code');
  await w.fill({
    Name: ADMIN.name,
    ...twice('a third thought'),
    'Recovery code': workspace.recoveryCode,
  });
  await w.look('recover');
  await w.press('Continue');
  await w.tick('I have put the recovery code');
  await expect(w.page.getByLabel('Recovery code', { exact: true })).not.toHaveText(
    workspace.recoveryCode,
  );
  await w.press('Continue');
  await w.fill({
    'Current passphrase': 'a third thought',
    'New passphrase': 'a thought of my own',
    'Repeat the new passphrase': 'a thought of my own',
  });
  await expect(w.page.getByRole('navigation')).toBeHidden();
  await w.look('choose-passphrase');
  await w.press('Change');
  await expect(w.page.getByRole('navigation')).toBeVisible(SLOW);
  await workspace.signIn({ name: ADMIN.name, passphrase: 'a thought of my own' });
});

test('an admin writes a rule, sets a legal hold, and goes back to an earlier revision', async () => {
  const { w, workspace } = await shared();
  const agent = await workspace.agent(kb);
  const draft = (name) => agent.call('branch.create', { kb, name });
  await w.goTo('Policy');
  await w.press('Add a rule…');
  await w.fill({ Name: 'No year branches' });
  await w.select('Operations', 'branch.create');
  await w.press('Add a condition');
  await w.fill({ Argument: 'name', 'Values, one to a line': '2024\n2025' });
  await w.look('rule');
  await w.press('Keep the rule');
  await w.look('policy');
  await w.tick('Legal hold');
  await w.fill({ 'Days to keep conversations': '120' });
  await w.press('Review…');
  await expect(w.card.getByRole('rowheader')).toHaveCount(3);
  await w.look('policy-card');
  await w.approveCard();
  await expect(w.button('Discard')).toBeHidden();
  expect((await workspace.run('policy.get')).policy).toMatchObject({
    legalHold: true,
    transcriptRetentionDays: 120,
  });
  await expect(draft('2024')).rejects.toMatchObject({ code: 'denied' });
  expect((await draft('other')).status).toBe('executed');

  await w.page.getByRole('tab', { name: 'Revisions' }).click();
  await expect(w.page.getByRole('rowheader', { name: 'Legal hold' })).toBeVisible();
  await w.look('revisions');
  await w.page.getByRole('option').last().click();
  await w.press('Go back to this…');
  await w.approveCard();
  expect((await draft('2024')).status).toBe('executed');
});

test('the emergency stop works from a locked window, and an admin lifts it', async () => {
  const { w, workspace } = await shared();
  const agent = await workspace.agent(kb);
  await w.goTo('Users');
  await w.press('Add a user…');
  await w.fill({ Name: 'Half typed' });
  await w.menu('lock');
  await expect(w.page.getByRole('heading', { name: 'Locked' })).toBeVisible();
  await expect(w.page.locator('.overlay')).toBeHidden();
  await expect(w.page.locator('nav')).toBeHidden();
  await w.look('locked');
  const read = await w.page.evaluate(() =>
    sallyport.request('submit', { proposal: { operation: 'user.list' } }),
  );
  expect(read.error.code).toBe('unauthenticated');
  expect((await agent.call('ontology.get', { kb })).status).toBe('executed');

  await w.press('Emergency stop');
  await w.press('Stop everything');
  await w.button('Unlock').waitFor();
  await expect(agent.call('ontology.get', { kb })).rejects.toThrow();
  await w.fill({ Passphrase: ADMIN.passphrase });
  await w.press('Unlock');
  await expect(w.page.getByLabel('Name', { exact: true })).toHaveValue('Half typed');
  await w.press('Cancel');

  await expect(w.alert).toContainText('The emergency stop is on.');
  await w.goTo('Models');
  await w.look('stopped');
  await w.press('Lift the stop…');
  await w.approveCard();
  await expect(w.alert).toBeHidden();
});

test('an admin backs up, restores, and settles the action that the restore left unknown', async () => {
  const { w, workspace } = await shared();
  const backup = path.join(workspace.folder, 'backup');
  await workspace.call('ontology.correct', rename('Vessels', 'Kind', 'Class'));
  await w.goTo('Workspace');
  await w.answerFileDialog(backup);
  await w.press('Back up…');
  await expect(w.page.getByText(/^Backed up/)).toBeVisible(SLOW);
  await w.look('workspace');
  await workspace.run('kb.create', { name: 'Later' });

  await w.press('Sign out to restore');
  await w.press('Restore a backup');
  await w.press('Choose…');
  await w.tick('Replace this workspace');
  await w.fill({ Name: ADMIN.name, Passphrase: 'not the passphrase' });
  await w.press('Restore');
  await expect(w.alert).toContainText('passphrase', SLOW);
  await w.look('restore');
  await w.fill({ Passphrase: ADMIN.passphrase });
  await w.press('Restore');
  await expect(w.alert).toContainText('The emergency stop is on.', SLOW);
  await w.press(/^Knowledgebase/);
  await expect(w.page.getByRole('menuitem')).toHaveText([kb, 'New knowledgebase…']);
  await w.page.keyboard.press('Escape');

  await w.goTo('Inbox');
  await w.page.getByRole('tab', { name: 'Manual review 1' }).click();
  await w.look('manual-review');
  await w.press('Record the outcome…');
  await w.tick('It did not happen');
  await w.fill({ 'How you know': 'The column is still called Kind.' });
  await w.press('Record');
  await expect(w.page.getByRole('tab', { name: 'Manual review', exact: true })).toBeVisible();
});
