import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { kb, sharePrepared } from './support/prepared.ts';
import { expect, SLOW } from './support/window.ts';

const shared = sharePrepared();
const tab = (w, name) => w.page.getByRole('tab', { name, exact: true }).click();

test('an operator accepts suggested links, then follows one, filters, queries and exports', async () => {
  const { w, workspace } = await shared();
  const rows = w.page.getByRole('rowgroup').getByRole('row');
  await tab(w, 'Ontology');
  await expect(w.page.getByText('Link: Repairs (VesselID) → Vessels (VesselID)')).toBeVisible(SLOW);
  await w.look('ontology');
  await w.tick('Link: Repairs \\(SupplierID');
  await w.press(/^Accept/);
  await w.approveCard();
  const links = w.page.getByRole('table', { name: 'Links' });
  await expect(links).toContainText('Repairs (VesselID)');
  await expect(links).not.toContainText('Repairs (SupplierID)');

  await w.page
    .getByRole('group', { name: 'Types' })
    .getByRole('button', { name: /^Repairs/ })
    .click();
  await w.page.getByRole('gridcell', { name: '5002' }).click();
  await w.press('Follow a link');
  await w.choose('Vessels where VesselID is 103');
  await expect(rows).toHaveCount(1);
  await expect(rows).toContainText('Lady of Hallow');
  await w.press('Remove VesselID is 103');

  await w.page.getByRole('columnheader', { name: 'Passengers' }).click();
  await w.choose('Filter…');
  await w.select('Test', 'is at least');
  await w.fill({ Value: '2,40' });
  await w.press('Filter');
  await expect(w.alert).toContainText('digits and a point');
  await w.fill({ Value: '240' });
  await w.press('Filter');
  await expect(rows).toHaveText([/Tessel Maid/, /Lady of Hallow/]);
  await w.look('filtered');
  const file = path.join(workspace.folder, 'large.csv');
  await w.answerFileDialog(file);
  await w.press('Export…');
  await expect(w.page.getByText('Saved 2 rows')).toBeVisible();
  expect(readFileSync(file, 'utf8').trim().split('\n')).toHaveLength(3);

  await w.page.getByRole('gridcell', { name: 'Lady of Hallow' }).click();
  await w.page.keyboard.press('Control+C');
  await expect
    .poll(() => w.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe('Lady of Hallow');
  await w.page.keyboard.press('Space');
  await expect(w.dialog('Row 2')).toContainText(/VesselID103VesselNameLady of Hallow/);
  await w.look('row');
  await w.press('Close');

  await tab(w, 'Query');
  await w.look('query-empty');
  await w.select('Table', 'Repairs');
  await w.press('Add group');
  await w.page.getByRole('combobox', { name: 'Property' }).fill('Vessels.VesselName');
  await w.page.getByRole('option', { name: 'Vessels.VesselName' }).click();
  await w.page.getByRole('columnheader', { name: 'count' }).click();
  await w.choose('Sort descending');
  await w.fill({ 'Most rows': '2' });
  await w.page.keyboard.press('Tab');
  const most = await workspace.run('ontology.query', {
    kb,
    type: 'Repairs',
    groupBy: ['Vessels.VesselName'],
    sort: [{ by: 'count', direction: 'desc' }],
    limit: 2,
  });
  await expect(rows).toHaveText(most.rows.map((row) => Object.values(row).join('')));
  await expect(w.page.getByText(`2 of ${most.total} rows`)).toBeVisible();
  await w.look('query');
  await w.answerFileDialog(path.join(workspace.folder, 'most.csv'));
  await w.press('Export…');
  await expect(w.page.getByText(/Saved 2 rows as .*most\.csv/)).toBeVisible();
  await w.press('Keep');
  await w.choose('On a new dashboard…');
  await w.fill({ Name: 'Yard' });
  await w.press('Save as a draft');
  await expect(w.page.getByRole('option', { name: /^Yard/ })).toBeVisible();
  const [{ tiles }] = (await workspace.run('dashboard.list', { kb })).dashboards;
  expect(tiles).toMatchObject([{ kind: 'bar', query: { type: 'Repairs', limit: 2 } }]);

  await w.menu('palette');
  await w.fill({ Command: 'versions' });
  await w.choose('Go to Versions');
  await w.look('versions');
  await w.page
    .getByRole('button', { name: /^Show the card of version/ })
    .first()
    .click();
  await w.press('Undo…');
  await expect(w.card).toContainText('Waiting for approval');
  await w.approveCard();
  expect((await workspace.run('ontology.get', { kb })).links).toEqual([]);
});

test('a passage is found in its document, and a source is relabelled, added to and withdrawn', async () => {
  const { w, workspace } = await shared();
  const manual =
    '# Mooring\n\nDouble the stern line in a gale.\n\n# Fuel\n\nNever bunker with passengers aboard.\n';
  await workspace.run('source.import', { kb, path: workspace.file('Manual.md', manual) });
  await workspace.run('source.import', {
    kb,
    path: workspace.file('Fares.csv', 'Route,Price - off peak\nNorth,4\nSouth,9\n'),
  });
  await tab(w, 'Search');
  await w.fill({ 'Search the documents': 'bunker' });
  await expect(w.page.locator('.passage[aria-current=true]')).toContainText('Never bunker');
  await expect(w.page.locator('.passage').first()).toContainText('stern line');
  await w.look('search');

  await tab(w, 'Sources');
  await w.press('Change Fares.csv');
  await w.choose('Readers and labels…');
  await w.select('What an agent sees of Route', 'Masked');
  await w.look('labels');
  await w.press('Review…');
  await w.approveCard();
  const { columns } = await workspace.run('source.labels', { kb, source: 'Fares.csv' });
  expect(columns.map(({ visibility }) => visibility)).toEqual(['masked', 'visible']);

  await w.answerFileDialog(workspace.file('More.csv', 'Route,Price - off peak\nEast,6\n'));
  await w.press('Change Fares.csv');
  await w.choose('Add rows from a file…');
  await w.approveCard();
  await w.press('Change Manual.md');
  await w.choose('Withdraw…');
  await w.approveCard();
  await expect(w.page.getByRole('row', { name: /Manual/ })).toContainText('Withdrawn');

  // A column's name is never read as arithmetic.
  await tab(w, 'Tables');
  await w.page.getByRole('option', { name: 'Fares 3' }).click();
  await w.page.getByRole('columnheader', { name: 'Price - off peak' }).click();
  await w.choose('Sort descending');
  await expect(w.page.getByRole('rowgroup').getByRole('row')).toHaveText([
    /South/,
    /East/,
    /North/,
  ]);
});
