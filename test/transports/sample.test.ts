import { expect, onTestFinished, test } from 'vitest';
import { SAMPLE } from '../../gateway/transports/sample-knowledgebase.ts';
import { openTestWorkspace } from '../support/workspace.ts';

test('the whole sample imports, and its documents can be searched', async () => {
  const workspace = await openTestWorkspace();
  onTestFinished(() => workspace.close());
  const { kb, folder } = SAMPLE;
  await workspace.run('kb.create', { name: kb });
  const { sources } = await workspace.run('source.import', { kb, path: folder });
  expect(sources.map(({ kind, status }) => `${status} ${kind}`).sort()).toEqual([
    ...Array(4).fill('ready document'),
    ...Array(4).fill('ready table'),
  ]);
  const { hits } = await workspace.run('document.search', { kb, query: 'blocked scuppers' });
  expect(hits[0].source).toBe('Survey-Old-Resolve.md');
});
