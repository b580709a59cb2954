import { spawnSync } from 'node:child_process';
import path from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openTestWorkspace } from '../../support/workspace.ts';
import { buildPdf } from '../reading/build-files.ts';

const kb = 'Docs';
const FILES = {
  'handbook.md':
    '# Stores\n\nOpen daily.\n\n## Returns\n\nGoods are returned within 14 days.\n\n## Keys\n\nAsk the porter.',
  'claim.pdf': buildPdf(['Cover', 'Repair order RO-20221108. Phone (425) 555-0147']),
  'other.txt':
    'RO is a country code, and 20221108 is a date. The order of repair. Café Straße 東京都に住む',
  'kyoto.txt': '京都の東',
  'board.txt': 'The porter is leaving.',
  'parts.csv': 'Id,Name\n1,porter\n',
};
let workspace;
let agent;

beforeAll(async () => {
  workspace = await openTestWorkspace();
  await workspace.run('kb.create', { name: kb });
  const [first] = Object.entries(FILES).map(([name, text]) => workspace.file(`in/${name}`, text));
  await workspace.run('source.import', {
    kb,
    path: path.dirname(first),
    files: [{ file: 'board.txt', readers: ['board'] }],
  });
  agent = await workspace.agent(kb);
});
afterAll(() => workspace.close());

const search = async (query, caller = workspace, more = {}) =>
  (await caller.run('document.search', { kb, query, ...more })).hits;
const sources = async (...given) => (await search(...given)).map(({ source }) => source);

test('a hit cites its heading or page, and can be read with its neighbours', async () => {
  const [hit] = await search('returning goods');
  expect(hit).toMatchObject({ source: 'handbook.md', passage: 2, heading: 'Stores > Returns' });
  expect(await search('phone')).toMatchObject([{ source: 'claim.pdf', page: 2 }]);
  const read = await workspace.run('document.read', {
    kb,
    source: hit.sourceId,
    passage: 2,
    around: 1,
  });
  expect(read.lastPassage).toBe(3);
  expect(read.passages.map(({ passage }) => passage)).toEqual([1, 2, 3]);
  expect(read.passages[1]).toEqual(hit);
  await expect(
    workspace.run('document.read', { kb, source: hit.source, passage: 4 }),
  ).rejects.toThrow('number 3');
  await expect(workspace.run('document.read', { kb, source: 'parts.csv' })).rejects.toThrow(
    'is a table',
  );
});

test.each([
  ['RO-20221108', 'claim.pdf'],
  ['"order of repair"', 'other.txt'],
  ['"repair order"', 'claim.pdf'],
  ['CAFE', 'other.txt'],
  ['strasse', 'other.txt'],
  ['東京', 'other.txt'],
])('%s ranks %s first', async (query, source) => {
  expect((await sources(query))[0]).toBe(source);
});

test('can be kept to one document, and to a number of hits', async () => {
  expect(await sources('repair', workspace, { source: 'other.txt' })).toEqual(['other.txt']);
  expect(await search('repair', workspace, { limit: 1 })).toHaveLength(1);
});

test('any text is a valid query', async () => {
  const piece = fc.constantFrom(
    ...'" * ( ) : ^ - + {body} NEAR AND OR NOT \' \\ ; ́ ー 語 😀 x'.split(' '),
    ' ',
  );
  const queries = await fc.sample(
    fc.array(piece).map((pieces) => pieces.join('')),
    { seed: 1, numRuns: 100 },
  );
  for (const query of ['', '\0', ...queries])
    expect(await sources(`${query} daily`)).toContain('handbook.md');
  expect(await search('*')).toEqual([]);
});

test('a document that the caller may not read does not exist for them', async () => {
  expect(await sources('porter')).toEqual(['handbook.md']);
  await expect(workspace.run('document.read', { kb, source: 'board.txt' })).rejects.toThrow(
    'no source',
  );
  const director = await workspace.addUser('director', ['operator'], ['board']);
  expect((await sources('porter', director)).sort()).toEqual(['board.txt', 'handbook.md']);
});

test('an agent gets redacted, untrusted text, and cannot search for what was redacted', async () => {
  const { result, release } = await agent.call('document.search', {
    kb,
    query: 'RO-20221108',
    limit: 1,
  });
  expect(result.hits[0].text).toBe('Repair order RO-20221108. Phone [redacted phone]');
  expect(release).toMatchObject({ redactions: 1, untrusted: ['claim.pdf'] });
  expect(await sources('0147')).toEqual(['claim.pdf']);
  expect(await sources('0147', agent)).toEqual([]);
  expect(await sources('sensitive: 0147', agent)).toEqual([]);
});

test('a withdrawn document is not found, and a purged one leaves no word in the index', async () => {
  const file = workspace.file('late.txt', 'The zzyzxq plan.');
  await workspace.run('source.import', { kb, path: file });
  // Another process reads the files, as closing one here would drop SQLite's locks on it.
  const holders = () =>
    spawnSync('grep', ['-rl', 'zyzxq', workspace.home], { encoding: 'utf8' }).stdout;
  expect(await sources('zzyzxq')).toEqual(['late.txt']);
  await workspace.run('source.withdraw', { kb, source: 'late.txt' });
  expect(await sources('zzyzxq')).toEqual([]);
  expect(holders()).not.toBe('');
  await workspace.run('source.purge', { kb, source: 'late.txt' });
  expect(holders()).toBe('');
});
