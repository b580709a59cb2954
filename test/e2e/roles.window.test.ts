import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { kb, openPrepared } from './support/prepared.ts';
import { verifierOn } from './support/verifier.ts';
import { expect, SLOW } from './support/window.ts';

const person = (name) => ({ name, passphrase: `${name} chose this one` });
const EVERYONES = ['Knowledge', 'Inbox', 'History', 'Sessions'];

/** A role is never offered a screen or a tab whose reads the gate refuses it. */
async function visitAll(w, role, screens) {
  for (const screen of screens) {
    await w.goTo(screen);
    await expect(w.page.locator('.state-loading')).toHaveCount(0);
    const tabs = await w.page.getByRole('main').getByRole('tab').all();
    for (const tab of [...tabs.slice(1), tabs[0]]) {
      await tab?.click();
      await expect(w.page.locator('.state-loading')).toHaveCount(0);
      await expect(w.alert, `${role}, ${screen}`).toHaveCount(0);
    }
  }
  await expect(w.page.getByRole('navigation')).not.toContainText(/Users|Policy|Models/);
}

async function handOver(w, name) {
  await w.press(/^Account/);
  await w.choose('Sign out');
  await w.signIn(person(name));
  await expect(w.page.getByRole('navigation')).toBeVisible(SLOW);
}

test('an operator asks, an approver decides and an auditor checks, each with that role alone', async () => {
  async function prepare(workspace) {
    for (const [name, role] of [
      ['Ola', 'operator'],
      ['Ash', 'approver'],
      ['Aud', 'auditor'],
    ]) {
      const given = await workspace.addUser(name, [role]);
      await given.run('user.change_passphrase', {
        current: given.passphrase,
        passphrase: person(name).passphrase,
      });
    }
  }
  const { w, workspace } = await openPrepared({ prepare, as: person('Ola') });
  await visitAll(w, 'operator', EVERYONES);
  await w.goTo('Knowledge');
  await w.press(/^Branch/);
  await w.choose('New branch…');
  await w.fill({ Name: 'tidy' });
  await w.press('Create');
  await w.page.getByRole('columnheader').last().click();
  await w.choose('Hide');
  await w.press('Promote…');
  await expect(w.card).toContainText('Ola is not an approver.', SLOW);
  await w.press('Add your reason…');
  await w.fill({ 'Your reason': 'Nobody fills it in' });
  await w.press('Put it on the card');
  await expect(w.card.getByRole('figure')).toContainText('Nobody fills it in', SLOW);
  await w.look('operator-card');
  await w.press('Decide later');
  await w.goTo('History');
  await expect(w.page.getByRole('option').last()).toContainText('Start the branch "tidy"');
  await w.look('operator-history');

  await handOver(w, 'Ash');
  await expect(w.page.getByRole('article')).toContainText(/Asked by Ola[^]*Nobody fills it in/);
  await expect(w.page.getByRole('option')).toHaveCount(1);
  await w.look('approver-inbox');
  await w.press('Approve');
  await expect(w.page.getByRole('article')).toContainText('Approved by Ash', SLOW);
  await visitAll(w, 'approver', EVERYONES);

  const agent = await workspace.agent(kb);
  const calls = (length) =>
    Promise.all(Array.from({ length }, () => agent.call('session.current')));
  for (let batch = 0; batch < 10; batch++) await calls(200);
  await handOver(w, 'Aud');
  const events = w.page.getByRole('listbox', { name: 'Events' });
  const held = async () =>
    Number(await events.getByRole('option').first().getAttribute('aria-setsize'));
  await expect(async () => {
    await events.evaluate((list) => (list.scrollTop = list.scrollHeight));
    await expect(events.getByRole('option').last()).toContainText(/workspace/i, { timeout: 200 });
  }).toPass({ intervals: [0], timeout: 30_000 });
  const whole = await held();
  expect(whole).toBeGreaterThan(2000);
  await workspace.run('session.close', { session: agent.id });
  await expect.poll(held).toBeGreaterThan(whole);
  await w.look('auditor-log');
  await visitAll(w, 'auditor', [...EVERYONES, 'Audit log']);

  const file = (name) => path.join(workspace.folder, name);
  await w.page.getByRole('tab', { name: 'Keys' }).click();
  await w.answerFileDialog(file('public.pem'));
  await w.press('Save the public key…');
  await expect(w.page.getByText('Saved the key')).toBeVisible();
  await w.press('Export a bundle…');
  mkdirSync(file('visit'));
  await w.answerFileDialog(file('visit/bundle.jsonl'));
  await w.press('Export…');
  await expect(w.page.getByText(/Saved [\d,]+ events/)).toBeVisible();
  await w.goTo('Verify');
  const verifier = verifierOn(w.page);
  await verifier.drop(file('visit'));
  await verifier.choose('Public key…', file('public.pem'));
  await expect(verifier.verdict).toContainText(/^Verified/);
});
