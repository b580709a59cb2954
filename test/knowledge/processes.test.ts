import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createKnowledge } from '../../gateway/knowledge/knowledge.ts';
import { WHOLE_VIEW } from '../../gateway/knowledge/ontology/scope.ts';
import { assertFreeSpace } from '../../gateway/knowledge/sources/free-space.ts';
import { Shelf } from '../../gateway/knowledge/store/shelf.ts';
import { link, rename } from './shop.ts';

const SOURCE = path.resolve(import.meta.dirname, '../../gateway/knowledge');
const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
const launch = {
  directory: path.join(folder, 'knowledge'),
  node: process.execPath,
  entry: path.join(SOURCE, 'process.ts'),
};
const knowledge = createKnowledge(launch);

let calls = 0;
function call(more = {}) {
  const actionId = more.actionId ?? `act_${calls++}`;
  return {
    actionId,
    idempotencyKey: `w:${actionId}`,
    requester: 'ann',
    view: WHOLE_VIEW,
    nowMs: Date.now(),
    ...more,
  };
}
const step = (operation, input) => ({ operation, input: { kb: 'k', ...input } });
const correct = (...changes) => [step('ontology.correct', { changes })];

function csv(name, text) {
  writeFileSync(path.join(folder, name), text);
  return [step('source.import', { path: path.join(folder, name) })];
}

/** Every row links to every other, so this one statement would run for hours. */
const ENDLESS = step('ontology.query', {
  type: 'T',
  aggregate: [{ fn: 'max', property: 'All.All.All.Id' }],
});

beforeAll(async () => {
  await knowledge.apply([{ operation: 'kb.create', input: { name: 'k' } }], call());
  await knowledge.apply(
    csv('T.csv', `Id,A,B\n${Array.from({ length: 2000 }, (_, id) => `${id},1,1`).join('\n')}`),
    call(),
  );
  await knowledge.apply(correct({ ...link('T', 'A', 'T', 'B'), name: 'All' }), call());
});
afterAll(async () => {
  await knowledge.close();
  rmSync(folder, { recursive: true });
});

test('a repeated key gets the first results and writes nothing, even once its staging is gone', async () => {
  const [steps, first] = [csv('Once.csv', 'A\n1\n'), call()];
  const { effectDigest } = (await knowledge.preview(steps, first)).preview;
  expect(await knowledge.landed(steps, first.idempotencyKey)).toBeUndefined();
  const results = await knowledge.apply(steps, { ...first, effectDigest });
  await knowledge.discard(first.actionId);
  expect(await knowledge.apply(steps, { ...first, effectDigest })).toEqual(results);
  expect(await knowledge.landed(steps, first.idempotencyKey)).toEqual(results);
  expect(
    (await knowledge.labels('k')).sources.filter(({ name }) => name === 'Once.csv'),
  ).toHaveLength(1);
});

test('labels stay one object until a write changes them', async () => {
  const before = await knowledge.labels('k');
  await knowledge.apply(correct(rename('T', 'B', 'C')), call());
  expect(await knowledge.labels('k')).toBe(before);
  await knowledge.apply(csv('More.csv', 'A\n1\n'), call());
  expect((await knowledge.labels('k')).sources).toHaveLength(before.sources.length + 1);
  await expect(knowledge.labels('other')).rejects.toMatchObject({ code: 'not_found' });
});

test('a view that is older than a restricted source does not see it', async () => {
  await knowledge.labels('k');
  const [{ input }] = csv('Secret.csv', 'A\n1\n');
  await knowledge.apply([step('source.import', { ...input, readers: ['few'] })], call());
  await expect(
    knowledge.read(step('ontology.query', { type: 'Secret' }), call()),
  ).rejects.toMatchObject({ code: 'not_found' });
});

test('other calls are answered during a long statement, and an abort ends it', async () => {
  const controller = new AbortController();
  const endless = knowledge.read(ENDLESS, call({ signal: controller.signal }));
  expect(
    (await knowledge.read(step('ontology.query', { type: 'T', limit: 1 }), call())).result.total,
  ).toBe(2000);
  await knowledge.apply([step('branch.create', { name: 'b' })], call());
  controller.abort();
  await expect(endless).rejects.toMatchObject({ code: 'cancelled' });
});

test('an import reports progress, and a cancel leaves nothing', async () => {
  const steps = csv('Big.csv', `A,B\n${'1,some text\n'.repeat(500_000)}`);
  const controller = new AbortController();
  const onProgress = ({ label, done }) =>
    label === 'Reading Big.csv' && done > 0 && controller.abort();
  await expect(
    knowledge.apply(steps, call({ signal: controller.signal, onProgress })),
  ).rejects.toMatchObject({ code: 'cancelled' });
  expect((await knowledge.labels('k')).sources.map(({ name }) => name)).not.toContain('Big.csv');
});

test('a write that is aborted at any moment reports what really happened', async () => {
  for (const delayMs of [0, 1, 2, 4]) {
    await knowledge.read(step('branch.list'), call());
    const description = `after ${delayMs} ms`;
    const steps = correct({ kind: 'describe_type', type: 'T', description });
    const outcome = await knowledge
      .apply(steps, call({ signal: AbortSignal.timeout(delayMs) }))
      .then(
        () => 'ran',
        ({ code }) => code,
      );
    const { types } = (await knowledge.read(step('ontology.get', { type: 'T' }), call())).result;
    expect(outcome).toBe(types[0].description === description ? 'ran' : 'cancelled');
  }
});

test('a child inside a long statement dies when its parent is killed', async () => {
  const script = `import { createKnowledge } from ${JSON.stringify(path.join(SOURCE, 'knowledge.ts'))};
    const [launch, endless, call] = JSON.parse(process.argv[1]);
    const knowledge = createKnowledge(launch);
    await knowledge.labels('k');
    void knowledge.read(endless, call);
    setTimeout(() => console.log('busy'), 100);`;
  const parent = spawn(process.execPath, [
    '--input-type=module',
    '-e',
    script,
    JSON.stringify([launch, ENDLESS, call()]),
  ]);
  await once(parent.stdout, 'data');
  parent.kill('SIGKILL');
  // The children share the parent's standard error, so it closes only when all of them are gone.
  const [, signal] = await once(parent, 'close');
  expect(signal).toBe('SIGKILL');
});

test('a backup holds the knowledgebases and the staged files of waiting cards', async () => {
  const [steps, waiting] = [csv('Staged.csv', 'A\nkept\n'), call()];
  const { effectDigest } = (await knowledge.preview(steps, waiting)).preview;
  const directory = path.join(folder, 'copy');
  await knowledge.backup(directory);
  rmSync(steps[0].input.path);
  const restored = createKnowledge({ ...launch, directory });
  await restored.apply(steps, { ...waiting, effectDigest });
  const { result } = await restored.read(step('ontology.query', { type: 'Staged' }), call());
  await restored.close();
  expect(result.rows).toEqual([{ A: 'kept' }]);
});

test('a reopened file is in WAL mode and fully synchronous', () => {
  const shelf = new Shelf(launch.directory);
  const { db } = shelf.open('k');
  expect(['journal_mode', 'synchronous'].map((name) => db.pragma(name, { simple: true }))).toEqual([
    'wal',
    2,
  ]);
  shelf.close();
});

test('work that would eat into the reserve is refused', () => {
  const { bavail, bsize } = statfsSync(folder);
  expect(() => assertFreeSpace(folder, bavail * bsize - 1_000_000)).toThrow(/Free some space/);
});

test('a missing Node is an error, not a wait', async () => {
  const broken = createKnowledge({ ...launch, node: path.join(folder, 'no-node') });
  await expect(broken.labels('k')).rejects.toThrow(/could not start/);
  await broken.close();
});
