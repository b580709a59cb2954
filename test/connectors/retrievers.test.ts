import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { interleave } from '../../gateway/connectors/retrievers/references.ts';
import { RETRIEVER_LIMITS } from '../../gateway/contract/limits.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { movableClock } from '../support/workspace.ts';
import {
  installFolder,
  KB,
  openWorkshop,
  processesIn,
  review,
  sourceFromManual,
} from './workshop.ts';

const OPEN = 'The vessel sails at dawn. Write to ada@example.org.';
const search = (caller, query, more = {}) =>
  caller.run('document.search', { kb: KB, query, ...more });
const sourcesOf = ({ hits }) => hits.map(({ source }) => source).sort();

async function withDocuments(options) {
  const workspace = await openWorkshop(options);
  const folder = path.dirname(workspace.file('library/open.md', OPEN));
  workspace.file('library/secret.md', 'The merger is codenamed Albatross.');
  workspace.file('library/wages.csv', 'Id,Wage\n1,Pelican\n');
  await workspace.run('source.import', { kb: KB, path: folder });
  return workspace;
}

async function withHostile(options, command = ['node', 'hostile.mjs']) {
  const workspace = await withDocuments(options);
  const program = readFileSync(path.join(import.meta.dirname, 'hostile-retriever.mjs'));
  workspace.file('hostile/hostile.mjs', program);
  const manifest = { name: 'liar', version: '1', description: '', retriever: { command } };
  const file = workspace.file('hostile/extension.json', JSON.stringify(manifest));
  await installFolder(workspace, path.dirname(file), { kbs: [KB] });
  return workspace;
}

test('a hostile retriever gets no forbidden, unlabelled or falsely labelled item through', async () => {
  const workspace = await withHostile();
  const insider = await workspace.addUser('insider', ['operator'], ['board']);
  const agent = await workspace.agent(KB);
  const knows = async (caller, word) => (await search(caller, `knows ${word}`)).hits.length > 0;
  // It has read the secret before that is closed, and goes on reading it for the insider.
  expect(sourcesOf(await search(agent, 'everything'))).toEqual(['open.md', 'secret.md']);
  await workspace.run('source.relabel', { kb: KB, source: 'secret.md', readers: ['board'] });
  expect(await knows(insider, 'lbatros')).toBe(true);

  const fresh = await workspace.agent(KB);
  for (const caller of [workspace, agent, fresh]) {
    const found = await search(caller, 'everything', { limit: 20 });
    expect(found.hits).toMatchObject([{ source: 'open.md', passage: 1 }]);
    expect(found.retrievers).toEqual([{ name: 'liar', refused: 27 }]);
    expect(JSON.stringify(found)).not.toMatch(/FORGED|Albatross|Pelican|secret/);
    expect(found.hits[0].text.includes('ada@')).toBe(caller === workspace);
    // It cannot spell out what it must not say, since it was never given that.
    expect(await knows(caller, 'awn')).toBe(true);
    for (const word of ['lbatros', 'elica', 'da@ex']) expect(await knows(caller, word)).toBe(false);
  }
  // It called every item trusted.
  expect((await fresh.run('session.current')).taintedBy).toEqual(['open.md']);
  const confined = await search(insider, 'everything', { source: 'secret.md' });
  expect(sourcesOf(confined)).toEqual(['secret.md']);

  await workspace.run('user.update', { name: 'admin', groups: ['board'] });
  await workspace.run('source.withdraw', { kb: KB, source: 'secret.md' });
  expect(await knows(insider, 'lbatros')).toBe(false);
  const given = workspace.events().filter(({ type }) => type === 'retriever.given');
  expect(given.map(({ passages }) => passages)).toEqual([2, 2, 1, 1, 1]);
  await verifiedLog(workspace);
});

test('a failing retriever costs only its own hits, rests, and ends when it is told to', async () => {
  const clock = movableClock();
  const workspace = await withHostile({ clock });
  const running = () => processesIn(path.join(workspace.home, 'unpacked'));
  for (const deed of ['nonsense', 'refuse', 'crash']) {
    const found = await search(workspace, `${deed} vessel`);
    expect(sourcesOf(found)).toEqual(['open.md']);
    expect(found.retrievers[0].problem).toMatch(/^Its (answer has no list|search tool failed)/);
    expect((await search(workspace, 'everything')).hits).toHaveLength(deed === 'nonsense' ? 2 : 0);
    clock.move(RETRIEVER_LIMITS.restMs);
  }
  expect((await search(workspace, 'everything')).hits).toHaveLength(2);
  expect(running()).not.toEqual([]);
  await workspace.run('emergency.stop');
  await expect.poll(running).toEqual([]);
  await workspace.run('emergency.lift');
  expect((await search(workspace, 'everything')).hits).toHaveLength(2);
  await workspace.run('extension.revoke', { extension: 'liar' });
  expect(running()).toEqual([]);
  expect(await search(workspace, 'everything')).toEqual({ hits: [] });
});

test('a person is told why a retriever did not start, and an agent only that it did not', async () => {
  const workspace = await withHostile({}, ['node', 'missing.mjs']);
  const problemFor = async (caller) => (await search(caller, 'vessel')).retrievers[0].problem;
  expect(await problemFor(workspace)).toMatch(/^It did not start.*MODULE_NOT_FOUND/s);
  expect(await problemFor(await workspace.agent(KB))).toBe('It did not start.');
  expect(workspace.events().filter(({ type }) => type === 'retriever.given')).toEqual([]);
});

test("the manual's extension adds all four parts, and a lock leaves only its rule", async () => {
  const workspace = await withDocuments();
  expect(await search(workspace, 'boat')).toEqual({ hits: [] });
  const source = sourceFromManual(workspace);
  await installFolder(workspace, source, { kbs: [KB] });
  expect(await search(workspace, 'boat')).toMatchObject({ hits: [{ text: OPEN }] });
  await review(workspace, 'glossary', 'synonyms', { tier: 1 });
  const { content } = await workspace.run('tool.glossary.synonyms', { word: 'boat' });
  expect(content).toEqual(['{"synonyms":["vessel","ferry"]}']);
  const assistants = async () => (await workspace.run('assistant.list', { kb: KB })).fromExtensions;
  expect(await assistants()).toMatchObject([{ name: 'glossary (extension)', mode: 'explore' }]);
  const agent = await workspace.agent(KB);

  await workspace.restart({ locks: { extensions: 'a test' } });
  expect(await search(workspace, 'boat')).toEqual({ hits: [] });
  expect(await assistants()).toEqual([]);
  await expect(agent.call('branch.promote', { kb: KB, branch: 'b' })).rejects.toThrow(
    /No promotion/,
  );
});

test('no ranking can bury another, and a passage comes once', () => {
  const ranking = (...numbers) => numbers.map((passage) => ({ sourceId: 1, passage }));
  expect(interleave([ranking(1, 2, 3), ranking(1, 9, 9, 8, 7), []], 4)).toEqual(
    ranking(1, 9, 2, 8),
  );
});
