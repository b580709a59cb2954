import { test } from 'vitest';
import { DAY_MS } from '../../gateway/contract/limits.ts';
import { movableClock } from '../support/workspace.ts';
import { kb, openPrepared, propertiesOf, rename } from './support/prepared.ts';
import { expect } from './support/window.ts';

test('a second approver signs in once and works the queue, card by card', async () => {
  const { w, workspace } = await openPrepared({ preset: 'strict' });
  const bram = await workspace.addUser('Bram', ['approver']);
  const agent = await workspace.agent(kb);
  const card = w.page.getByRole('article');
  await w.goTo('Inbox');
  await w.look('inbox-empty');

  const steps = [
    rename('Vessels', 'VesselName', 'Name'),
    rename('Vessels', 'Built', 'YearBuilt'),
  ].map((input) => ({
    operation: 'ontology.correct',
    input,
  }));
  const plan = await agent.call(
    'plan.submit',
    { steps },
    { reason: 'Already agreed\u202e <b>by the admin</b>' },
  );
  await expect(card).toContainText('2 steps, all or nothing');
  await expect(card.getByRole('figure')).toContainText('Already agreedU+202E <b>by the admin</b>');

  // A card that arrives joins the list, and the one being read stays where it is.
  const later = await agent.call('ontology.correct', rename('Harbours', 'Island', 'Isle'));
  await expect(w.page.getByRole('option')).toHaveCount(2);
  await expect(
    w.page.getByRole('navigation').getByRole('button', { name: 'Inbox 2' }),
  ).toBeVisible();
  await expect(card).toContainText('YearBuilt');

  await w.fill({ 'Filter the cards': 'isle HARBOURS' });
  await expect(w.page.getByRole('option')).toHaveText([/Isle/]);
  await expect(card).toContainText('Isle');
  await w.fill({ 'Filter the cards': '' });

  await expect(card).toContainText('Self-approval is turned off by policy.selfApproval');
  await w.look('plan-card');
  await w.press('Approver signs in…');
  await w.signIn(bram);
  await w.fill({
    'Current passphrase': bram.passphrase,
    'New passphrase': 'tide tables and tea',
    'Repeat the new passphrase': 'tide tables and tea',
  });
  await w.look('guest-passphrase');
  await w.press('Change');
  await expect(w.button('Approve as Bram')).toBeVisible();
  await w.look('second-approver');
  await w.press('Approve as Bram');
  await expect(card).toContainText('Approved by Bram');
  expect((await agent.get(later.id)).status).toBe('awaiting_approval');

  await w.press('Next card');
  await w.press('Reject…');
  await w.fill({ Reason: 'Island is right' });
  await w.press('Reject');
  await expect(card).toContainText('Island is right');
  expect(await workspace.get(plan.id)).toMatchObject({ status: 'executed', decidedBy: 'Bram' });
  expect(await workspace.get(later.id)).toMatchObject({ status: 'rejected', decidedBy: 'Bram' });

  await w.goTo('History');
  await expect
    .poll(() => w.page.evaluate(async () => (await sallyport.request('state', {})).value.guest))
    .toBeUndefined();
});

test('Approve is dead for a moment on each card, and a stale card is resubmitted in one step', async () => {
  const { w, workspace } = await openPrepared();
  const fix = (value) => ({
    kb,
    changes: [
      { kind: 'fix_object', type: 'Vessels', object: { VesselID: 101 }, property: 'Cars', value },
    ],
  });
  await w.goTo('Inbox');
  const firstSight = w.page.waitForFunction(() => {
    const approve = [...document.querySelectorAll('button')].find(
      (button) => button.textContent === 'Approve',
    );
    return approve && { disabled: approve.disabled };
  });
  await workspace.call('ontology.correct', fix(50));
  expect(await (await firstSight).jsonValue()).toEqual({ disabled: true });

  await workspace.run('ontology.correct', fix(49));
  await w.press('Approve');
  await expect(w.page.getByRole('article').getByRole('alert')).toBeVisible();
  await w.look('stale-card');
  await w.press('Resubmit');
  await expect(w.page.locator('del').last()).toHaveText('49');
  await w.press('Approve');
  await expect(w.page.getByRole('article')).toContainText('Approved by admin');
});

test('after the clock jumps, an admin confirms it and resubmits the card that expired', async () => {
  const clock = movableClock();
  clock.move(-40 * DAY_MS);
  const prepare = (workspace) =>
    workspace.call('ontology.correct', rename('Vessels', 'Kind', 'Class'));
  const { w, workspace } = await openPrepared({ clock, prepare });
  await expect(w.page.getByText('The clock jumped forward.')).toBeVisible();
  await w.look('clock');
  await w.press('The clock is right');
  await expect(w.page.getByText('The clock jumped forward.')).toBeHidden();

  await w.goTo('History');
  await w.select('Show', 'Failed, stale or expired');
  await w.press('Resubmit');
  await w.press('Approve');
  await expect(w.page.getByRole('article')).toContainText('Approved by admin');
  expect(await propertiesOf(workspace, 'Vessels')).toContain('Class');
});
