import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { useWorkspace } from './shop.ts';

const fixture = useWorkspace();

/** In another process, as reading a database with `fs` would drop this one's locks on it. */
function isOnDisk(word) {
  const script = `const fs = require('node:fs');
    const found = fs.readdirSync('.', { recursive: true, withFileTypes: true })
      .some((entry) => entry.isFile() && fs.readFileSync(entry.parentPath + '/' + entry.name).includes(process.argv[1]));
    console.log(found)`;
  const cwd = path.join(fixture.workspace.home, 'knowledge');
  return JSON.parse(
    execFileSync(process.execPath, ['-e', script, word], { cwd, encoding: 'utf8' }),
  );
}

test('a purge erases a table from rows, indexes, fixes, branches and history, and keeps its hash', async () => {
  const kb = await fixture.kb({ 'People.csv': 'Name,Town\nAnn,Leeds\nBob,York\nCy,\n' }, [
    { kind: 'set_key', type: 'People', properties: ['Name'] },
  ]);
  const path = fixture.file('late.csv', 'Name,Town\nZebedee,Zanzibar\nZeb,Zanzibar\nZed,Zermatt\n');
  const [{ sha256 }] = (await kb.run('source.import', { path, into: 'People', mode: 'append' }))
    .sources;
  const fix = (Name, value) => ({
    kind: 'fix_object',
    type: 'People',
    object: { Name },
    property: 'Town',
    value,
  });
  const fixed = await fixture.approve(
    await kb.card('ontology.correct', { changes: [fix('Zebedee', 'Zurich'), fix('Ann', 'Hull')] }),
  );
  await kb.correct({
    kind: 'merge_objects',
    type: 'People',
    keep: { Name: 'Zebedee' },
    duplicates: [{ Name: 'Zeb' }],
  });
  await kb.correct({
    kind: 'merge_objects',
    type: 'People',
    keep: { Name: 'Cy' },
    duplicates: [{ Name: 'Zed' }],
  });
  await kb.run('branch.create', { name: 'b' });
  await kb.draft('b', fix('Zebedee', 'Zagreb'));
  const words = ['Zeb', 'Zanzibar', 'Zermatt', 'Zurich', 'Zagreb'];
  expect(words.filter(isOnDisk)).toEqual(words);

  await kb.run('source.purge', { source: 'late.csv' });
  expect(words.filter(isOnDisk)).toEqual([]);
  expect(await kb.column('People', 'Town', { branch: 'b' })).toEqual(['Hull', 'York', null]);
  expect((await kb.run('source.list', { all: true })).sources[1]).toMatchObject({
    status: 'purged',
    sha256,
  });
  await expect(fixture.undo(fixed)).rejects.toThrow(/purged/);
});

test('a purge erases a document and a withdrawn table, which can then never come back', async () => {
  const kb = await fixture.kb({ 'memo.txt': 'The quokka is loose.', 'T.csv': 'Animal\nwombat\n' });
  const withdrawn = await fixture.approve(await kb.card('source.withdraw', { source: 'T.csv' }));
  expect(['quokka', 'wombat'].filter(isOnDisk)).toHaveLength(2);
  for (const source of ['memo.txt', 'T.csv']) await kb.run('source.purge', { source });
  expect(['quokka', 'wombat'].filter(isOnDisk)).toEqual([]);
  await expect(fixture.undo(withdrawn)).rejects.toThrow(/purged/);
});

test('what a crash left staged goes at the next start, and a waiting card keeps its files', async () => {
  const { workspace } = fixture;
  const neverDiscarding = (knowledge) => ({ ...knowledge, discard: async () => {} });
  await workspace.restart({ wrapKnowledge: neverDiscarding });
  const kb = await fixture.kb({ 'Gone.csv': 'Animal\nnumbat\n' });
  await kb.run('source.purge', { source: 'Gone.csv' });
  await kb.card('source.import', { path: fixture.file('Dry.csv', 'A\nbilby\n') }, { dryRun: true });
  const waiting = await kb.card('source.import', { path: fixture.file('Next.csv', 'B\ndingo\n') });
  const words = ['numbat', 'bilby', 'dingo'];
  expect(words.filter(isOnDisk)).toEqual(words);

  await workspace.restart();
  expect(words.filter(isOnDisk)).toEqual(['dingo']);
  await fixture.approve(waiting);
  expect(await kb.column('Next', 'B')).toEqual(['dingo']);
});
