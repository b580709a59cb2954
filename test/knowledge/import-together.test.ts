import { afterAll, beforeAll, expect, test } from 'vitest';
import { openTestWorkspace } from '../support/workspace.ts';

const kb = 'port';
const BROKEN = 'a,b\n1,2,3\n4,5\n6,7\n';
let workspace;
const importing = (name, text) => ({
  operation: 'source.import',
  input: { kb, path: workspace.file(name, text) },
});
const cardFor = async (...steps) =>
  workspace.settled(await workspace.call('plan.submit', { steps }));
const types = async () =>
  (await workspace.run('ontology.get', { kb })).types.map(({ name }) => name);

beforeAll(async () => {
  workspace = await openTestWorkspace();
  await workspace.run('kb.create', { name: kb });
});
afterAll(() => workspace.close());

test('a plan of imports is one import: a bad file stops no other, and one undo takes all back', async () => {
  const card = await cardFor(
    importing('Bad.csv', BROKEN),
    importing('Ships.csv', 'id\n1\n'),
    importing('Piers.csv', 'pier\nA\n'),
  );
  expect(card.manifest.description).toMatch(
    /^Import 2 files: Ships.csv.*Piers.csv\. Refuse 1 file\.$/,
  );
  await workspace.approve(card);
  expect((await types()).sort()).toEqual(['Piers', 'Ships']);
  await workspace.run('action.undo', { id: card.id });
  expect(await types()).toEqual([]);
});

test('it fails if no file can be read, or if another kind of step might count on the file', async () => {
  const bad = importing('Bad.csv', BROKEN);
  const branch = { operation: 'branch.create', input: { kb, name: 'next' } };
  for (const others of [
    [importing('Worse.csv', `${BROKEN}8,9\n`)],
    [importing('Fine.csv', 'x\n1\n'), branch],
  ]) {
    const outcome = await cardFor(bad, ...others).catch((error) => ({ error }));
    expect(outcome.error.message).toContain('Bad.csv cannot be imported');
  }
});
