import { readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import { kb, rename, sharePrepared } from './support/prepared.ts';
import { expect } from './support/window.ts';

const shared = sharePrepared({
  window: { size: [1280, 900] },
  async prepare(workspace) {
    const { changes } = await workspace.run('ontology.suggest', { kb });
    await workspace.run('ontology.correct', { kb, changes });
  },
});

async function open(prepare = async () => {}) {
  const { w, workspace } = await shared();
  await prepare(workspace);
  await w.goTo('Knowledge');
  await w.press(/^Branch:/);
  await w.choose('main (live)');
  const last = (role, name) => w.page.getByRole(role, { name, exact: true }).last();
  return {
    w,
    workspace,
    last,
    tab: (name) => w.page.getByRole('tab', { name }).click(),
    async add(noun, choice) {
      await last('button', `Add ${noun}`).click();
      if (choice) await w.choose(choice);
    },
    async name(label, text) {
      await last('combobox', label).fill(text);
      await last('option', text).click();
    },
  };
}

function setCost(RepairID, value) {
  return [{ kind: 'fix_object', type: 'Repairs', object: { RepairID }, property: 'Cost', value }];
}

test('a monitor is built, enabled, raises a notification, and its alert is acknowledged', async () => {
  const { w, workspace, last, tab, add, name } = await open();
  await tab('Monitors');
  await w.look('monitors-empty');
  await w.press('New monitor');
  await w.fill({ Name: 'Costly repairs' });
  await w.select('Table', 'Repairs');
  await add('condition', 'On a value');
  await name('Property', 'Cost');
  await w.select('Test', 'is above');
  await w.press('Save as a draft');
  await expect(w.alert).toContainText('has a blank field');
  await w.fill({ Value: '9000' });
  await add('condition', 'On linked objects');
  await name('Link', 'Vessels');
  await add('condition on them', 'On a value');
  await name('Property', 'InService');
  await w.select('Value', 'true');
  for (const column of ['Vessels.VesselName', 'Cost']) {
    await add('column');
    await name('Property', column);
  }
  await tab('Tables');
  await tab('Monitors');
  await expect(last('table', 'Preview')).toContainText('9150');
  await w.look('monitor-editor');
  await w.press('Save as a draft');
  await w.press('Enable…');
  await expect(w.card).toContainText('It would not fire now');
  await w.look('monitor-card');
  await w.approveCard();
  await expect(w.button('Disable…')).toBeVisible();

  await w.goTo('Inbox');
  await w.app.evaluate(({ Notification }) => {
    globalThis.shown = [];
    Notification.prototype.show = function () {
      globalThis.shown.push(this.body);
    };
  });
  await w.native.evaluate((window) => (window.isFocused = () => false));
  await workspace.run('ontology.correct', { kb, changes: setCost(5001, 12_000) });
  await expect
    .poll(() => w.app.evaluate(() => globalThis.shown))
    .toContain('A monitor has raised an alert.');
  await w.press('Show alerts');
  const alerts = last('list', 'Alerts');
  await expect(alerts).toContainText('Tessel Maid');
  await w.look('alerts');
  await w.press('Acknowledge');
  await expect(alerts).toContainText('Acknowledged by admin');
  await last('option', 'Costly repairs').click();
  await w.look('monitor');
});

test('a dashboard is built and published, shown on a branch, and exported', async () => {
  const cost = [{ fn: 'sum', property: 'Cost', as: 'Cost' }];
  const tiles = [
    { title: 'Spent', kind: 'number', query: { type: 'Repairs', aggregate: cost } },
    { title: 'Repairs', kind: 'number', query: { type: 'Repairs', aggregate: [{ fn: 'count' }] } },
    { title: 'Fleet', kind: 'table', query: { type: 'Vessels', limit: 3 } },
    {
      title: 'By vessel',
      kind: 'bar',
      query: { type: 'Repairs', groupBy: ['Vessels.VesselName'], aggregate: cost },
    },
  ];
  const { w, workspace, last, tab, add, name } = await open(async (workspace) => {
    await workspace.run('dashboard.save', { kb, name: 'Upkeep', tiles });
    await workspace.run('branch.create', { kb, name: 'estimate' });
    await workspace.run('ontology.correct', {
      kb,
      branch: 'estimate',
      changes: setCost(5001, 1_000_000),
    });
  });
  await tab('Dashboards');
  await w.press('Edit');
  await add('tile');
  await w.fill({ Title: 'By month' });
  await w.select('Shown as', 'Line chart');
  await w.select('Table', 'Repairs');
  await add('group');
  await name('Property', 'Reported');
  await w.select('Period', 'by month');
  await add('total');
  await w.select('Function', 'sum');
  await last('combobox', 'Property').fill('Cost * 1.2');
  await expect(w.page.locator('.recharts-line-curve')).toBeVisible();
  await w.page.locator('.recharts-line-curve').scrollIntoViewIfNeeded();
  await w.look('dashboard-editor');
  await w.press('Save as a draft');
  await w.press('Publish…');
  await w.approveCard();
  await expect(last('region', 'By vessel').locator('svg').getByText('Tessel Maid')).toBeVisible();
  await expect(last('region', 'By month').locator('svg').getByText('2026-01')).toBeVisible();
  await w.look('dashboard');

  await w.press('Branch: main (live)');
  await w.choose('estimate');
  await expect(last('region', 'Spent')).toContainText(/1,\d{3},\d{3}/);
  await expect(w.button('Edit')).toBeHidden();

  const file = path.join(workspace.folder, 'definitions.json');
  await w.answerFileDialog(file);
  await w.press('Import to main');
  await w.choose('Export these definitions…');
  await expect(w.page.getByText(`Saved ${file}`)).toBeVisible();
  expect(JSON.parse(readFileSync(file, 'utf8')).dashboards[0].tiles.at(-1).query).toEqual({
    type: 'Repairs',
    groupBy: [{ property: 'Reported', by: 'month' }],
    aggregate: [{ fn: 'sum', property: 'Cost * 1.2' }],
  });
});

test('a workflow is written with a parameter, outlasts a rename, and runs on one card', async () => {
  const { w, workspace, last, tab, add, name } = await open();
  await tab('Workflows');
  await w.press('New workflow');
  await w.fill({ Name: 'Lay up a vessel' });
  await add('parameter');
  await w.fill({ Parameter: 'vessel' });
  await w.select('Takes', 'Number');
  await add('step', 'Correct ontology');
  await w.select('Change', 'Fix object');
  await name('Type', 'Vessels');
  await name('Its property', 'VesselID');
  await w.press('Use a parameter for Its value');
  await w.choose('vessel');
  await name('Property', 'InService');
  await w.fill({ Value: 'false' });
  await w.look('workflow-editor');
  await w.press('Save');
  await expect(last('list', 'Steps')).toContainText('VesselID: ‹vessel›');
  await workspace.run('ontology.correct', rename('Vessels', 'InService', 'Sailing'));
  await expect(last('list', 'Steps')).toContainText('property: Sailing');
  await w.look('workflow');

  await w.press('Run…');
  await w.fill({ vessel: '102' });
  await w.press('Run');
  await w.approveCard();
  const where = [{ property: 'VesselID', op: 'eq', value: 102 }];
  const { rows } = await workspace.run('ontology.query', { kb, type: 'Vessels', where });
  expect(rows).toMatchObject([{ Sailing: false }]);
});
