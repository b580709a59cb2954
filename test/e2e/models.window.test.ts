import { test } from 'vitest';
import { writeRandomModel } from '../models/random-model.ts';
import { openPrepared } from './support/prepared.ts';
import { expect } from './support/window.ts';

test('an admin adds a model with a long context, after a file that is none', async () => {
  const { w, workspace } = await openPrepared({ sample: false });
  const [path] = writeRandomModel(workspace.file('long', ''), 'llama', { contextTokens: 262_144 });
  await w.goTo('Models');
  await w.press('Add a model…');
  await w.fill({
    'Context, in tokens': '65536',
    'Credit multiplier': '2.5',
    'GGUF file': workspace.file('notes.gguf', 'a,b'),
  });
  await w.press('Review…');
  await expect(w.dialog('Add a model')).toContainText('is not a GGUF file');
  await w.look('add-model');

  await w.fill({ 'GGUF file': path });
  await w.press('Review…');
  await w.approveCard();
  await expect(w.page.getByRole('main')).toContainText('65,536 tokens');
  await w.look('models');
  expect((await workspace.run('model.list')).models).toMatchObject([
    { name: 'long', contextTokens: 65_536, creditMultiplier: 2.5 },
  ]);
});
