import { test } from 'vitest';
import { kb, openPrepared } from './support/prepared.ts';
import { expect, SLOW } from './support/window.ts';

test('several files make one card; a refused one is read with other choices; a long import is cancelled', async () => {
  const prepare = (workspace) => workspace.run('kb.create', { name: kb });
  const { w, workspace } = await openPrepared({ sample: false, prepare });
  const rowsOf = async (type) => (await workspace.run('ontology.query', { kb, type })).rows;
  async function pick(files) {
    await w.answerFileDialog(...Object.entries(files).map((file) => workspace.file(...file)));
    await w.menu('import_files');
  }

  await pick({
    'Piers.csv': 'Pier,Berths\nNorth,4\nSouth,2\n',
    'Tides.csv': 'Port,High,Low\nOban,4,1\nUig,5,2\nMallaig,3\n',
    'Notes.md': '# Notes\n\nNot for import.\n',
  });
  const title = w.card.getByRole('heading');
  await expect(title).toHaveText(/^Import 2 files: .* Refuse 1 file\.$/, SLOW);
  await w.press('Choices for Tides.csv');
  await w.tick('Fill short rows');
  await w.look('file-choices');
  await w.press('Read it again');
  await expect(title).toHaveText(/^Import 3 files: [^]*md\.$/, SLOW);
  await w.press('Choices for Notes.md');
  await w.press('Leave this file out');
  await expect(title).toHaveText(/^Import 2 files: [^]*Tides.csv\.$/, SLOW);
  await w.card.locator('summary', { hasText: 'Piers.csv' }).click();
  await w.select('Type of Berths', 'Text');
  await expect(w.button(/^Text Type of Berths/)).toBeEnabled(SLOW);
  await w.look('import-several');
  await w.approveCard();
  expect((await rowsOf('Piers'))[0]).toEqual({ Pier: 'North', Berths: '4' });
  expect((await rowsOf('Tides'))[2]).toEqual({ Port: 'Mallaig', High: 3, Low: null });

  await pick({ 'More.csv': 'Port,High,Low\nTroon,2,1\nAyr,2,1\nLargs,2\n' });
  await expect(w.dialog('Choices for More.csv')).toContainText('may be cut short', SLOW);
  await w.tick('Fill short rows');
  await w.select('Goes into', 'Tides');
  await w.press('Read it again');
  await w.approveCard();
  expect(await rowsOf('Tides')).toHaveLength(6);

  await pick({ 'Long.csv': `a,b,c\n${'1,x,2024-01-31\n'.repeat(4_000_000)}` });
  await expect(w.page.getByRole('progressbar')).toContainText(/Reading Long\.csv.*%/, SLOW);
  if (process.env.SALLYPORT_SCREENSHOTS) await w.look('import-progress');
  await w.press('Cancel this');
  await expect(w.card).toContainText('Nothing changed.');
  await w.press('Close');
  expect((await workspace.run('source.list', { kb, all: true })).total).toBe(3);
});
