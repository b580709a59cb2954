import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { KB, rename } from '../kernel/shop.ts';
import { openPrepared } from './support/prepared.ts';
import { verifierOn } from './support/verifier.ts';
import { expect } from './support/window.ts';

test('an admin follows an action, recalls a source, exports a bundle and verifies it', async () => {
  const { w, workspace } = await openPrepared({
    sample: false,
    async prepare(shop) {
      await shop.run('kb.create', { name: KB });
      await shop.run('source.import', {
        kb: KB,
        path: shop.file('Items.csv', 'ItemID,Label\n1,Rope\n2,Tar'),
      });
      const agent = await shop.agent(KB);
      await agent.run('ontology.query', { kb: KB, type: 'Items' });
      await agent.call('user.list').catch(() => {});
      await agent.run('ontology.correct', rename('Label', 'Name'));
    },
  });
  const tab = (name: string) => w.page.getByRole('tab', { name }).click();
  const events = w.page.getByRole('listbox', { name: 'Events' }).getByRole('option');
  const file = (name: string) => path.join(workspace.folder, name);

  await w.goTo('Audit');
  await w.select('Kind of event', 'Denied calls');
  await expect(events).toHaveText([/Called user\.list: denied/]);
  await w.select('Kind of event', 'Calls');
  await w.select('Who acted', 'Agents');
  await expect(events).toHaveCount(3);
  await expect(w.page.getByRole('table', { name: 'Timeline' })).toContainText(
    /sent for approval.*Froze card.*Approved and signed.*Sent the action.*Outcome: executed/,
  );
  const today = Temporal.Now.plainDateISO();
  await w.fill({ 'Last day': today.subtract({ days: 2 }).toString() });
  await expect(w.page.getByText('No event matches')).toBeVisible();
  await w.fill({
    'First day': today.subtract({ days: 1 }).toString(),
    'Last day': today.toString(),
  });
  await expect(events).toHaveCount(3);
  await w.look('audit-log');
  await w.fill({ 'First day': today.add({ days: 1 }).toString(), 'Last day': '' });
  await expect(w.page.getByText('No event matches')).toBeVisible();

  await tab('Registers');
  await expect(w.button('Export the register…')).toHaveCount(1);
  await w.look('audit-registers');

  await tab('Recall');
  await expect(w.page.getByRole('table', { name: 'Changes' })).toContainText('The plan undoes it');
  await w.look('audit-recall');
  await w.press('Undo 1 change…');
  await w.approveCard();
  await expect(w.page.getByRole('table', { name: 'Changes' })).toContainText('Undone');

  await tab('Keys');
  await w.answerFileDialog(file('public.pem'));
  await w.press('Save the public key…');
  await expect(w.page.getByText('Saved the key')).toBeVisible();
  await w.press('Replace the key…');
  await w.approveCard();
  await expect(w.page.getByLabel(/^Retired at event/)).toHaveText(workspace.fingerprint);
  await w.look('audit-keys');

  await w.press('Export a bundle…');
  await w.tick('Attach the cards');
  await w.look('audit-bundle');
  mkdirSync(file('visit'));
  await w.answerFileDialog(file('visit/bundle.jsonl'));
  await w.press('Export…');
  await expect(w.page.getByText(/Saved \d+ events and 1 register/)).toBeVisible();

  await w.goTo('Verify');
  await w.look('verify-empty');
  const verifier = verifierOn(w.page);
  await verifier.drop(file('visit'));
  await expect(verifier.verdict).toContainText(/^Not verified\. No key was given/);
  await w.look('verify-no-key');
  await verifier.choose('Public key…', file('public.pem'));
  await expect(verifier.verdict).toContainText(/^Verified/);
  await w.look('verify-checks');
  await tab('Timeline');
  await w.page.getByText(/^Card: Rename/).click();
  await w.look('verify-timeline');

  await w.answerFileDialog(file('report.pdf'));
  await w.press('Save a PDF report…');
  await expect(() =>
    expect(readFileSync(file('report.pdf'), 'latin1')).toMatch(/^%PDF-.*%%EOF/s),
  ).toPass();
});
