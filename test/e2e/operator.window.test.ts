import path from 'node:path';
import { test } from 'vitest';
import { kb, openPrepared, propertiesOf, sharePrepared } from './support/prepared.ts';
import { expect, SLOW } from './support/window.ts';

const shared = sharePrepared();

test('a dropped folder is imported, and a broken file in it is refused with its cause', async () => {
  const { w, workspace } = await openPrepared({ sample: false });
  await w.look('no-data');
  workspace.file('Depot/Broken.csv', 'Part,Note\n1,"never closed\n2,fine\n');
  const good = workspace.file('Depot/Parts.csv', 'Part,Name\n1,Shackle\n2,Thimble\n');

  const input = await w.page.context().newCDPSession(w.page);
  const data = { items: [], files: [path.dirname(good)], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await input.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  }
  await expect(w.card.getByRole('listitem').first()).toContainText(
    /Broken\.csv.*Refused.*quot/is,
    SLOW,
  );
  await w.card.getByRole('list').getByText('Parts.csv').click();
  await w.select('What an agent sees of Name', 'Hidden');
  await expect(w.card).toContainText('1 column kept from agents');
  await w.look('import-refusal');
  await w.approveCard();

  await expect(w.page.getByRole('row', { name: /Broken\.csv/ })).toContainText(/quot.*Refused/is);
  await w.look('sources');
  const { columns } = await workspace.run('source.labels', { kb: 'Depot', source: 'Parts.csv' });
  expect(columns.map(({ visibility }) => visibility)).toEqual(['visible', 'hidden']);
});

test('an operator corrects on a branch, promotes it and undoes it', async () => {
  const { w, workspace } = await shared();
  const header = (name) => w.page.getByRole('columnheader', { name, exact: true });
  const cell = (name) => w.page.getByRole('gridcell', { name, exact: true });

  await w.menu('palette');
  await w.fill({ Command: 'vessels' });
  await expect(w.page.getByRole('menuitem')).toHaveText(['Open the table Vessels']);
  // It tells screen readers of the first match only once the typing has paused.
  const match = await w.page.getByRole('menuitem').getAttribute('id');
  await expect(w.page.getByLabel('Command', { exact: true })).toHaveAttribute(
    'aria-activedescendant',
    match,
  );
  await w.look('palette');
  await w.page.keyboard.press('Enter');

  await w.press('Branch: main (live)');
  await w.choose('New branch…');
  await w.fill({ Name: 'tidy-names' });
  await w.press('Create');
  await expect(w.page.getByText('You are on the branch tidy-names')).toBeVisible();
  await expect(w.button('Import to main')).toBeVisible();
  await header('VesselName').click();
  await w.choose('Rename…');
  await w.fill({ 'New name': 'Name' });
  await w.press('Rename');
  await expect(header('Name')).toBeVisible();

  await cell('101').click();
  await w.page.keyboard.press('ArrowRight');
  await w.page.keyboard.press('Enter');
  await w.fill({ 'New value': 'Tessel Maid II' });
  await w.press('Correct');
  await expect(cell('Tessel Maid II')).toBeVisible();
  await w.look('branch');
  expect(await propertiesOf(workspace, 'Vessels')).toContain('VesselName');

  await w.page.getByRole('tab', { name: 'Changes' }).click();
  await expect(w.page.locator('ins').first()).toBeVisible();
  await w.look('branch-changes');
  await w.press('Promote…');
  await expect(w.card).toContainText('Tessel Maid II');
  await w.look('promote-card');
  await w.approveCard();
  await expect(w.button('Branch: main (live)')).toBeVisible();
  await expect(cell('Tessel Maid II')).toBeVisible();

  await w.goTo('History');
  await expect(w.button('Undo…')).toBeVisible();
  await w.look('history');
  await w.press('Undo…');
  await w.approveCard();
  await expect(w.page.getByRole('article')).toContainText('This was undone.');
  expect(await propertiesOf(workspace, 'Vessels')).toContain('VesselName');
});

test('an operator makes a key, pre-approves what its agent asks for, and revokes it', async () => {
  const { w, workspace } = await shared();
  await w.goTo('Sessions');
  await w.press('New key…');
  await w.fill({ Name: 'Editor' });
  await w.tick('Draft');
  await w.look('new-key');
  await w.press('Make the key');
  const agent = workspace.as(await w.page.getByLabel('Key', { exact: true }).textContent());
  await w.press('Done');

  await agent.run('preapproval.request', { commitClass: 'correction_apply_active', uses: 1 });
  await w.goTo('Inbox');
  await w.page.getByRole('tab', { name: 'Requests 1' }).click();
  await w.press('Review…');
  await w.press('Add a condition');
  await w.fill({ Argument: 'changes.*.type', 'Values, one to a line': 'Vessels' });
  await w.look('pre-approve');
  await w.press('Sign the pre-approval');
  await expect(w.page.getByText('No requests')).toBeVisible();

  const describe = async (type) => {
    const changes = [{ kind: 'describe_type', type, description: `Said at ${performance.now()}` }];
    return (await agent.settled(await agent.call('ontology.correct', { kb, changes }))).status;
  };
  expect(await describe('Harbours')).toBe('awaiting_approval');
  expect(await describe('Vessels')).toBe('executed');
  expect(await describe('Vessels')).toBe('awaiting_approval');

  // New events leave the row that is being read where it is.
  await w.goTo('Audit log');
  const events = w.page.getByRole('listbox', { name: 'Events' });
  await events.press('PageDown');
  await events.press('PageDown');
  const reading = events.getByRole('option', { selected: true });
  const position = await reading.getAttribute('aria-posinset');
  await expect(reading).toBeInViewport();
  const { y } = await reading.boundingBox();
  await describe('Harbours');
  await expect(reading).not.toHaveAttribute('aria-posinset', position);
  await expect.poll(async () => (await reading.boundingBox()).y).toBeCloseTo(y, 0);

  await w.goTo('Sessions');
  await expect(w.page.getByRole('table', { name: 'Pre-approvals' })).toContainText('up to 1 time');
  await w.look('session');
  await w.press('Take back');
  await expect(w.page.getByText('Each live change gets its own card.')).toBeVisible();
  await w.press('Close and revoke the key');
  await expect(w.page.getByText('Ended')).toBeVisible();
  await expect(agent.call('ontology.get', { kb })).rejects.toMatchObject({
    code: 'unauthenticated',
  });
});
