import { test } from 'vitest';
import { kb, openPrepared, propertiesOf } from './support/prepared.ts';
import { expect } from './support/window.ts';

const HEADER = 'Id,Name,Rank,Hours,HarbourID';
const CREW = `${HEADER}
1,Ada Wren,Mate,10,1
2,Bo Okafor,mate,20,2
3,A. Wren,Cook,30,1
4,Cy Moss,Cook,40,3
`;

async function prepare(workspace) {
  await workspace.run('source.import', { kb, path: workspace.file('Crew.csv', CREW) });
  const changes = [
    { kind: 'set_key', type: 'Crew', properties: ['Id'] },
    { kind: 'fix_object', type: 'Crew', object: { Id: 2 }, property: 'Hours', value: 25 },
  ];
  await workspace.run('ontology.correct', { kb, changes });
  await workspace.run('branch.create', { kb, name: 'tidy' });
}

test('an operator corrects a table with forms, settles conflicts, and updates and erases a source', async () => {
  const { w, workspace } = await openPrepared({ prepare });
  const rows = w.page.getByRole('grid').getByRole('rowgroup').getByRole('row');
  const header = (name) => w.page.getByRole('columnheader', { name, exact: true });
  const tab = (name) => w.page.getByRole('tab', { name, exact: true }).click();
  const onColumn = (name, entry) =>
    header(name)
      .click()
      .then(() => w.choose(entry));
  const onTable = (entry) => w.press('Change the table').then(() => w.choose(entry));
  async function submit(label, values = {}) {
    await w.fill(values);
    await w.press(label);
    await expect(w.page.getByRole('dialog')).toBeHidden();
  }

  await w.press('Find a row…');
  await w.fill({ 'Name or key': 'bo oka' });
  await w.press('Find');
  await w.press('Bo Okafor');
  await expect(rows).toHaveText([/Bo Okafor/]);
  await w.press('Remove Name is Bo Okafor');
  await onColumn('Hours', 'Profile');
  await expect(w.dialog('Profile of Hours')).toContainText(/Lowest10Highest40/);
  await w.look('profile');
  await w.press('Close');

  await onColumn('Hours', 'Describe…');
  await w.fill({ Description: 'Hours at sea' });
  await w.press('Save');
  await expect(w.card).toContainText('Hours at sea');
  await w.approveCard();

  await w.press(/^Branch:/);
  await w.choose('tidy');
  await onColumn('Rank', 'Map values…');
  await w.press('Map');
  await expect(w.alert).toContainText('Type a value');
  await submit('Map', { From: 'mate', To: 'Bosun' });
  await onColumn('Rank', 'Replace text…');
  await submit('Replace', { Find: 'Mate', 'Replace with': 'Master' });
  await onColumn('Name', 'Split…');
  await submit('Split', { 'Split at': ' ', 'New columns': 'First\nLast' });
  await onTable('Add a calculated column…');
  await submit('Add', { Name: 'Pay', Formula: 'Hours * 12' });
  await onTable('Add a link…');
  await w.select('Table that it refers to', 'Harbours');
  await w.select('Column of Harbours', 'HarbourID');
  await submit('Link');
  await onTable('Remove repeated rows…');
  await w.tick('Rank');
  await submit('Remove');
  await expect(rows).toHaveText([/Ada/, /Bo/, /A\. Wren/]);
  await onTable('Merge duplicates…');
  await w.fill({ 'Id of a duplicate': '3' });
  await w.look('merge');
  await submit('Merge');
  await onColumn('Name', 'Hide');
  await expect(header('Name')).toBeHidden();
  await onColumn('Last', 'Filter…');
  await submit('Filter', { Value: 'Oka' });
  await expect(rows).toHaveCount(1);
  await onColumn('First', 'Set in every row shown…');
  await expect(w.page.getByRole('dialog')).toContainText('Set First in 1 row');
  await submit('Set', { 'New value': 'Bodil' });
  await onColumn('Pay', 'Change the type…');
  await w.select('New type', 'Text');
  await submit('Change');
  await expect(header('Pay')).toHaveClass('grid-text');
  await onTable('Hide the table');
  await w.press('Show the table');
  await onTable('Show a hidden column…');
  await submit('Show');
  await onTable('Rename…');
  await submit('Rename', { 'New name': 'Staff' });
  await expect(w.page.getByRole('grid', { name: 'Staff' })).toBeVisible();
  await expect(rows).toHaveText([/Ada WrenMaster.*AdaWren120/, /Bosun.*BodilOkafor300/]);
  expect(await propertiesOf(workspace, 'Crew')).toEqual(HEADER.split(','));

  const rival = { kind: 'rename_type', type: 'Crew', to: 'Hands' };
  await workspace.run('ontology.correct', { kb, changes: [rival] });
  await w.press('Promote…');
  await w.press('Promote, keeping the branch’s…');
  await w.approveCard();
  await expect(w.button('Branch: main (live)')).toBeVisible();
  const { links } = await workspace.run('ontology.get', { kb, type: 'Staff' });
  expect(links).toMatchObject([{ from: { type: 'Staff' }, to: { type: 'Harbours' } }]);

  await tab('Sources');
  await w.answerFileDialog(workspace.file('June.csv', `${HEADER}\n2,Bo Okafor,mate,21,2\n`));
  await w.press('Change Crew.csv');
  await w.choose('Update rows by key');
  await w.approveCard();
  await w.press('Review the conflicts…');
  await expect(w.page.getByRole('table', { name: 'Conflicts' })).toContainText('Id is 2202521');
  await w.look('fix-conflicts');
  await w.press('Keep the correction');
  await w.approveCard();
  await expect(w.page.getByText('No conflict is left.')).toBeVisible();
  await w.press('Close');
  const hours = await workspace.run('ontology.query', { kb, type: 'Staff', select: ['Hours'] });
  expect(hours.rows).toEqual([{ Hours: 10 }, { Hours: 25 }]);

  await w.answerFileDialog(workspace.file('Fleet.csv', 'VesselID,VesselName\n101,Tessel Maid\n'));
  await w.press('Change Vessels.csv');
  await w.choose('Replace its rows');
  await w.approveCard();
  expect((await workspace.run('ontology.query', { kb, type: 'Vessels' })).total).toBe(1);

  await w.press('Change Repairs.csv');
  await w.choose('Erase for good…');
  await expect(w.card).toContainText('Cannot be undone');
  await w.approveCard();
  await expect(w.page.getByRole('row', { name: /Repairs/ })).toContainText('Erased');

  const agent = await workspace.agent(kb);
  const seen = await agent.run('ontology.query', { kb, type: 'Suppliers', select: ['Email'] });
  const changes = [{ kind: 'hide_type', type: 'Vessels' }];
  await agent.call('ontology.correct', { kb, changes }, { reason: `For ${seen.rows[0].Email}` });
  await w.goTo('Inbox');
  await w.press('Show the masked value');
  await expect(w.page.getByRole('article')).toContainText('ines@marrow-diesel.example');
});
