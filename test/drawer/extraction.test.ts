import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { openTestWorkspace } from '../support/workspace.ts';
import { addKb, converse, ENV } from './drawer-workspace.ts';

const kb = 'port';
const properties = [
  { name: 'ship', description: 'MV \\w+' },
  { name: 'fine', description: '\\d{3,4}(?= crowns)' },
];
const start = { kb, type: 'Fines', properties, branch: 'found' };
const ROWS = [
  { ship: 'MV Tern', fine: 450, Document: 'a.txt', Passage: 1 },
  { ship: 'MV Seal', fine: null, Document: 'b.txt', Passage: 1 },
];
let workspace;

beforeEach(async () => {
  const env = { ...ENV };
  workspace = await openTestWorkspace({
    env,
    modelEntry: path.join(import.meta.dirname, 'scripted-model.ts'),
  });
  env.SALLYPORT_CACHE = workspace.folder;
  await workspace.restart();
  await workspace.run('model.add', { path: workspace.file('tiny.gguf', 'GGUF') });
  await workspace.run('agent.enable');
  await addKb(workspace, kb, {
    'a.txt': 'MV Tern was fined 450 crowns. Write to ida@port.example.',
    'b.txt': 'MV Seal came in slowly.',
    'c.txt': 'Nothing happened.',
    'Ships.csv': 'id\n1\n',
  });
  await workspace.run('extraction.enable', { kb });
});
afterEach(() => workspace.close());

const rows = async (more = {}) =>
  (await workspace.run('ontology.query', { kb, type: 'Fines', ...more })).rows;
const reads = () => workspace.events().filter(({ operation }) => operation === 'document.read');
const kept = () =>
  workspace.kernel.ledger.db.prepare('SELECT count(*) FROM extracted').pluck().get();

/** Approves an extraction, and returns while the model is at the second passage. */
async function begun() {
  const card = await workspace.settled(await workspace.call('extraction.start', start));
  workspace.call('approval.approve', { id: card.id, digest: card.digest }).catch(() => undefined);
  await expect.poll(() => reads().length, { timeout: 20_000, interval: 5 }).toBe(2);
  return card.id;
}

test('one approval fills a type on a branch, with values that stand in their passages', async () => {
  const card = await workspace.settled(await workspace.call('extraction.start', start));
  expect(card).toMatchObject({
    tier: 3,
    commitClass: 'backfill_start',
    manifest: { cost: { credits: 1.5, seconds: 1 } },
  });
  expect(reads()).toEqual([]);
  expect((await workspace.approve(card)).result).toEqual({
    branch: 'found',
    type: 'Fines',
    rows: 2,
  });
  expect(await rows({ branch: 'found' })).toEqual(ROWS);
  await expect(rows()).rejects.toThrow(/no type "Fines"/);
  expect(kept()).toBe(0);

  const [session] = (await workspace.run('session.list')).sessions;
  expect(reads().map((event) => event.session)).toEqual([session.id, session.id, session.id]);
  expect(JSON.stringify(await workspace.run('register.export', { session: session.id }))).toContain(
    'a.txt',
  );
  expect((await workspace.run('usage.get')).usedThisMonth).toBe(1.5);
});

test("the rows taint, and follow their documents' readers and purge", async () => {
  const contact = { name: 'contact', description: '\\S+@\\S+' };
  await workspace.run('extraction.start', { ...start, properties: [...properties, contact] });
  await workspace.run('branch.promote', { kb, branch: 'found' });
  expect((await rows())[0].contact).toBe(null);
  const query = async () =>
    (await workspace.agent(kb)).call('ontology.query', { kb, type: 'Fines' });
  expect((await query()).release.untrusted).toContain('a.txt');

  await workspace.run('source.purge', { kb, source: 'a.txt' });
  expect(await rows()).toMatchObject([ROWS[1]]);
  await workspace.run('source.relabel', { kb, source: 'b.txt', readers: ['legal'] });
  expect((await query()).error.message).toMatch(/no type "Fines"/);
});

test('extracting again replaces the rows, and a table is never replaced', async () => {
  await workspace.run('extraction.start', start);
  await workspace.run('branch.promote', { kb, branch: 'found' });
  await workspace.run('extraction.start', { ...start, branch: 'again', sources: ['a.txt'] });
  expect(await rows({ branch: 'again' })).toEqual([ROWS[0]]);
  expect(await rows()).toEqual(ROWS);
  await expect(workspace.run('extraction.start', { ...start, type: 'ships' })).rejects.toThrow(
    /is taken/,
  );
});

test('after a restart it goes on from the passage that it had reached', async () => {
  const id = await begun();
  await workspace.restart();
  expect((await workspace.get(id, 20)).status).toBe('executed');
  expect(await rows({ branch: 'found' })).toEqual(ROWS);
  expect(reads()).toHaveLength(4);
});

test("a turn is told of it as a running job, unless the turn is someone else's", async () => {
  const other = await workspace.addUser('other', ['admin']);
  const [mine, theirs] = [await converse(workspace, kb), await converse(workspace, kb, {}, other)];
  const id = await begun();
  const turns = await Promise.all([mine, theirs].map(({ ask }) => ask('[["echo"]]')));
  expect(turns.map(({ reply }) => JSON.parse(reply).jobs)).toMatchObject([
    [{ operation: 'extraction.start', status: 'dispatching', progress: { total: 3 } }],
    [],
  ]);
  await workspace.get(id, 20);
  expect(JSON.parse((await mine.ask('[["echo"]]')).reply).jobs).toEqual([]);
});

test('a person is told which documents an extracted type came from', async () => {
  await workspace.run('extraction.start', start);
  const { types } = await workspace.run('ontology.get', { kb, branch: 'found' });
  expect(types.flatMap(({ extracted }) => extracted ?? [])).toMatchObject([
    { document: 'Document', passage: 'Passage' },
  ]);
});

test.each(['action.cancel', 'agent.disable'])(
  '%s ends it, and nothing is kept',
  async (operation) => {
    const id = await begun();
    await workspace.call(operation, operation === 'action.cancel' ? { id } : {});
    expect((await workspace.get(id, 20)).error.code).toBe('cancelled');
    expect((await workspace.run('branch.list', { kb })).branches).toEqual([]);
    await expect.poll(kept).toBe(0);
  },
);

test('it is refused while extraction or the agent is off, or past the cap', async () => {
  await addKb(workspace, 'other', { 'a.txt': 'Text.' });
  await expect(workspace.run('extraction.start', { ...start, kb: 'other' })).rejects.toThrow(
    /Extraction is off/,
  );
  await workspace.run('usage.set_limits', { monthlyCredits: 1 });
  await expect(workspace.run('extraction.start', start)).rejects.toThrow(/cap of 1 credits/);
  await workspace.run('agent.disable');
  await expect(workspace.run('extraction.start', start)).rejects.toThrow(/agent is off/);
});
