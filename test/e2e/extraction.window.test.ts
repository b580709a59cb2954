import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { STARTER } from '../drawer/drawer-workspace.ts';
import { kb, openPrepared } from './support/prepared.ts';
import { expect, SLOW } from './support/window.ts';

test('an operator extracts a table, traces a row to its passage, and exports the register', async () => {
  async function prepare(workspace) {
    await workspace.run('model.add', { path: STARTER });
    await workspace.run('agent.enable');
    await workspace.run('kb.create', { name: kb });
    for (const [name, text] of [
      ['Notice.txt', 'Vessel: Grey Petrel. Fine: 450 crowns, for speeding in the inner harbour.'],
      ['Menu.txt', 'Soup is served at noon.'],
    ]) {
      await workspace.run('source.import', { kb, path: workspace.file(name, text) });
    }
  }
  const { w, workspace } = await openPrepared({ sample: false, prepare });
  const showTab = () => w.page.getByRole('tab', { name: 'Extraction' }).click();
  await showTab();
  await w.look('extraction-off');
  await w.press('Switch extraction on…');
  await w.approveCard();

  await w.press('Extract a table…');
  await w.fill({ Table: 'Fines', Column: 'Vessel' });
  await w.press('Add a column');
  await w.fill({ Column: 'Fine', 'What to look for': 'The amount of the fine' });
  await w.tick('Read every document');
  await w.tick('Notice.txt');
  await w.look('extraction-form');
  await w.press('See the estimate…');
  await expect(w.card).toContainText(
    /read 1 passage of Notice\.txt[^]*About \d+ \w+, .* credits?/,
    SLOW,
  );
  await w.look('extraction-card');
  await w.press('Approve');
  await expect(w.card.getByRole('progressbar')).toBeVisible();
  await w.press('Let it run in the background');
  await expect(w.page.getByRole('main').getByRole('progressbar')).toBeVisible();
  if (process.env.SALLYPORT_SCREENSHOTS) await w.look('extraction-running');
  await expect(w.page.getByRole('heading', { name: 'Under way' })).toBeHidden(SLOW);

  const register = path.join(workspace.folder, 'register.json');
  await w.answerFileDialog(register);
  await w.press('Export the register…');
  await expect(w.page.getByText('Saved the register')).toBeVisible();
  expect(readFileSync(register, 'utf8')).toContain('Notice.txt');
  expect(readFileSync(register, 'utf8')).not.toContain('Menu.txt');

  await w.press('Show the table');
  await w.press('Show the passage');
  const [row] = (await workspace.run('ontology.query', { kb, branch: 'extraction', type: 'Fines' }))
    .rows;
  await expect(w.page.locator('.passage')).toContainText('for speeding');
  await expect(
    w.page.locator('mark').filter({ hasText: String(row.Vessel ?? row.Fine) }),
  ).toBeVisible();
  await w.look('extraction-passage');
  await w.press('Close');

  await showTab();
  await w.look('extraction');
  await w.press('Extract again: Fines');
  await expect(w.page.getByLabel('What to look for').last()).toHaveValue('The amount of the fine');
  await w.press('See the estimate…');
  await expect(w.card).toContainText(
    /1 passage of Notice\.txt[^]*replaces all rows of Fines/,
    SLOW,
  );
});
