import { test } from 'vitest';
import { STARTER } from '../drawer/drawer-workspace.ts';
import { openPrepared } from './support/prepared.ts';
import { expect, SLOW } from './support/window.ts';

test('the drawer cites its query, keeps a table in view, and uses a published assistant', async () => {
  async function prepare(workspace) {
    await workspace.run('model.add', { path: STARTER });
    await workspace.run('agent.enable');
  }
  const { w, workspace } = await openPrepared({ prepare });
  const drawer = w.page.getByRole('complementary', { name: 'Agent' });
  async function ask(text) {
    await drawer.getByRole('textbox').fill(text);
    await w.press('Send');
    await expect(drawer.getByRole('log')).toContainText(text);
    await expect(drawer.getByRole('log')).toHaveAttribute('aria-busy', 'false', SLOW);
  }
  if (await drawer.isHidden()) await w.menu('drawer');

  await ask('How many vessels are there?');
  await expect(drawer.locator('.plan')).toHaveText(/count vessels/i);
  await expect(drawer).toContainText('Called ontology.query · tier 1');
  const filled = drawer.getByRole('meter', { name: /tokens of context/ });
  expect(Number(await filled.getAttribute('value'))).toBeGreaterThan(1000);
  await expect(filled).toHaveAttribute('max', '8192');
  await w.press('See every row');
  await expect(w.page.getByRole('table', { name: 'What you may see' })).toContainText('count');
  await w.look('drawer-rerun');
  await w.press('Close');

  await w.press('What the agent keeps in view');
  await w.page.getByRole('dialog').getByText('Vessels', { exact: true }).click();
  await w.look('drawer-context');
  await w.press('Save');
  await expect(drawer).toContainText('Kept in view: Vessels');
  const tables = w.page.getByRole('listbox', { name: 'Tables' });
  for (const name of ['Vessels', 'Suppliers']) {
    await tables.getByText(name, { exact: true }).dragTo(drawer.getByRole('log'));
  }
  await expect(drawer.getByText('Kept in view: Vessels, Suppliers', { exact: true })).toBeVisible();
  await w.look('drawer-meters');

  await w.press('Assistants');
  await w.press('New assistant…');
  await w.fill({ Name: 'Purser', Instructions: 'Answer questions about the fleet.' });
  await w.look('drawer-assistant');
  await w.press('Save the draft');
  await expect(w.page.getByRole('dialog')).toContainText('Draft');
  await workspace.run('assistant.publish', {
    kb: (await workspace.run('kb.list')).kbs[0].name,
    name: 'Purser',
  });
  await expect(w.page.getByRole('dialog')).toContainText('Published');
  await w.look('drawer-assistants');
  await w.press('Close');

  await drawer.getByRole('button', { name: /Mode/ }).click();
  await w.page.getByRole('option', { name: 'Assistant: Purser' }).click();
  await ask('rename VesselName on Vessels to Name');
  expect((await workspace.run('approval.list')).actions).toEqual([]);

  await w.page.getByRole('navigation').getByText('Models').click();
  await expect(w.page.getByText('1 of 25,000')).toBeVisible();
  await w.look('drawer-and-credits');

  await expect(drawer.getByText('Full prompt', { exact: true })).toHaveCount(0);
  await expect(w.page.getByText('Full prompts are not kept.')).toBeVisible();
  await workspace.run('prompts.enable');
  await ask('How many vessels are there now?');
  await drawer.getByText('Full prompt', { exact: true }).first().click();
  await expect(drawer.locator('pre')).toContainText('Answer questions about the fleet.');
  await w.page.getByText('Full prompts are kept in transcripts.').scrollIntoViewIfNeeded();
  await w.look('drawer-full-prompt');
  await w.press('Stop, and delete them');
  await expect(drawer.getByText('Full prompt', { exact: true })).toHaveCount(0);
});
