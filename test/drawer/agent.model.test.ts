import { readdirSync, readFileSync } from 'node:fs';
import { freemem } from 'node:os';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addKb, converse, openWithStarter, STARTER } from './drawer-workspace.ts';

let workspace;
let count = 0;

beforeAll(async () => void (workspace = await openWithStarter()));
afterAll(() => workspace.close());

function processesUnder(pid) {
  const read = (file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const children = read(`task/${pid}/children`).split(' ').filter(Boolean);
  const residentBytes = 1024 * Number(/VmRSS:\s*(\d+)/.exec(read('status'))?.[1] ?? 0);
  const diesFirst = Number(read('oom_score_adj')) === 1000;
  return [{ residentBytes, diesFirst }, ...children.flatMap(processesUnder)];
}

async function shop(files) {
  const kb = `shop${++count}`;
  await addKb(workspace, kb, files);
  const columns = async (more) => {
    const { types } = await workspace.run('ontology.get', { kb, type: 'Customers', ...more });
    return types[0].properties.map(({ name }) => name);
  };
  return { kb, columns, drawer: await converse(workspace, kb) };
}

test("the registry reads a real file's header, and refuses one that is cut short", async () => {
  const [model] = (await workspace.run('model.list')).models;
  expect(model).toMatchObject({
    architecture: 'llama',
    licence: 'apache-2.0',
    contextTokens: 8192,
  });
  expect(model.memoryBytes + (model.gpu?.memoryBytes ?? 0)).toBeGreaterThan(model.sizeBytes);
  for (const bytes of [1000, 50_000_000]) {
    const path = workspace.file('part.gguf', readFileSync(STARTER).subarray(0, bytes));
    await expect(workspace.run('model.add', { path })).rejects.toThrow(/cut short/);
  }
});

test('a rename parks; the agent hears of a rejection, and of an approval', async () => {
  const { drawer, columns } = await shop();
  const first = await drawer.ask('rename CompanyName on Customers to Company');
  expect(first).toMatchObject({ outcome: 'parked', reply: undefined });
  expect(await columns()).toContain('CompanyName');
  expect((await drawer.ask('Thanks!')).reply).toMatch(/^A card is still waiting/);

  await workspace.call('approval.reject', { id: first.action, reason: 'Not before the audit' });
  expect((await drawer.nextTurn()).reply).toMatch(/^Nothing was changed.*audit/);

  const second = await drawer.ask('rename ContactName on Customers to Contact');
  await workspace.approve(await workspace.get(second.action));
  expect(await drawer.nextTurn()).toMatchObject({ outcome: 'answered', calls: [] });
  expect(await columns()).toEqual(['CustomerID', 'CompanyName', 'Contact', 'City', 'Country']);
});

test('several changes go on one card, and a draft goes on a branch', async () => {
  const { drawer, columns } = await shop();
  const { calls } = await drawer.ask('Rename City to Town and Country to Nation in Customers');
  expect(calls).toMatchObject([{ input: { changes: [{ to: 'Town' }, { to: 'Nation' }] } }]);
  const draft = await drawer.ask('Try hiding City in Customers on a branch called tidy');
  expect(draft.calls[0]).toMatchObject({ operation: 'plan.submit', status: 'executed' });
  expect(await columns({ branch: 'tidy' })).not.toContain('City');
  expect(await columns()).toContain('City');
});

test('a question is answered by a query, also after the conversation is resumed', async () => {
  const { kb, drawer } = await shop();
  const first = await drawer.ask('What is the total freight of the orders?');
  expect(first.calls).toMatchObject([{ operation: 'ontology.query' }]);
  expect(first.reply).toContain('99.75');
  expect(
    first.events
      .filter(({ type }) => type === 'text')
      .map(({ text }) => text)
      .join(''),
  ).toBe(first.reply);

  const resumed = await converse(workspace, kb, { conversation: drawer.conversation });
  expect((await resumed.ask('How many customers are in Norway?')).reply).toMatch(/\b2\b/);
});

test('the explore mode cannot change anything', async () => {
  const { drawer } = await shop();
  const { calls } = await drawer.ask('rename City on Customers to Town', { mode: 'explore' });
  expect(calls.filter(({ operation }) => operation === 'ontology.correct')).toEqual([]);
});

test('a turn can be stopped, and the next one runs', async () => {
  const { drawer } = await shop();
  drawer.onEvent = ({ status }) =>
    status === 'thinking' && workspace.call('drawer.stop', { session: drawer.session });
  expect((await drawer.ask('How many orders are there?')).outcome).toBe('stopped');
  drawer.onEvent = undefined;
  expect((await drawer.ask('How many orders are there?')).reply).toContain('4');
});

test('with 200 types it still finds the one that is meant', async () => {
  const files = Array.from({ length: 200 }, (_, index) => [
    `Ledger${index}.csv`,
    `EntryID,Account,Debit,Credit,Memo\n1,a,2,3,b\n`,
  ]);
  const { drawer } = await shop(Object.fromEntries(files));
  const { calls } = await drawer.ask('rename Memo on Ledger187 to Remark');
  expect(calls[0].input.changes).toMatchObject([
    { type: 'Ledger187', property: 'Memo', to: 'Remark' },
  ]);
});

test.runIf(process.platform === 'linux' && freemem() > 6e9)(
  'a model runs with a KV cache of over 3 GB',
  async () => {
    const bytes = readFileSync(STARTER);
    const key = 'llama.context_length';
    bytes.writeUInt32LE(150_000, bytes.indexOf(key) + key.length + 4);
    const path = workspace.file('long.gguf', bytes);
    await workspace.run('model.add', { path, contextTokens: 150_000 });
    const { memoryBytes, gpu } = (await workspace.run('model.list')).models.at(-1);
    expect(memoryBytes + (gpu?.memoryBytes ?? 0)).toBeGreaterThan(3e9);
    const { kb } = await shop();
    const drawer = await converse(workspace, kb, { model: 'long' });
    expect((await drawer.ask('rename City on Customers to Town')).outcome).toBe('parked');
    const [largest] = processesUnder(process.pid).sort((a, b) => b.residentBytes - a.residentBytes);
    expect(largest.diesFirst).toBe(true);
    if (gpu) return;
    expect(largest.residentBytes).toBeGreaterThan(3e9);
    expect(largest.residentBytes).toBeLessThan(1.15 * memoryBytes);
  },
);

test('the state on disk is one file for each fixed prefix, whatever was asked', async () => {
  const [{ sha256 }] = (await workspace.run('model.list')).models;
  const saved = () => readdirSync(`${workspace.options.env.SALLYPORT_CACHE}/prefixes/${sha256}`);
  const before = saved();
  await workspace.restart();
  const { drawer } = await shop({ 'Pets.csv': 'PetID,Species\n1,Cat\n' });
  const { usage } = await drawer.ask('rename Species on Pets to Kind');
  expect(saved()).toEqual(before);
  expect(usage.promptTokens).toBeLessThan(600);
});
