import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { addUnruly } from '../connectors/workshop.ts';
import { openTestWorkspace } from '../support/workspace.ts';
import { addKb } from './drawer-workspace.ts';
import { scriptedTurn } from './scripted-agent.ts';

let workspace, server;
const DONE = ['say', ' Done.'];
const turn = (message, answers, more = {}, engine = {}) =>
  scriptedTurn(workspace, { kb: 'shop', message, ...more }, answers, engine);

beforeAll(async () => {
  workspace = await openTestWorkspace();
  await addKb(workspace, 'shop');
  server = await addUnruly(workspace, { get: { tier: 1 }, put: { tier: 3 } });
});
afterAll(() => workspace.close());

describe('use OPERATION with', () => {
  const distinct =
    '{"type": "Customers", "aggregate": [{"fn": "count_distinct", "property": "Country", "as": "n"}]}';

  test("asks for JSON over the live names, and calls on the session's knowledgebase", async () => {
    const seen = await turn('How many countries?', ['use ontology.query with', distinct, ...DONE]);
    expect(seen.prompts[1].messages.at(-1).text).toMatch(/Write the input as JSON:\n\{/);
    expect(seen.grammars[0]).toContain('Suppliers');
    expect(seen.calls).toMatchObject([{ operation: 'ontology.query', input: { kb: 'shop' } }]);
    expect(seen.lastRead).toContain('n = 2');
  });

  test('submits neither the same call twice nor JSON that was cut short', async () => {
    const use = (json) => ['use ontology.query with', json];
    const seen = await turn('Again', [...use(distinct), ...use(distinct), ...use('{"ty'), ...DONE]);
    expect(seen.calls).toHaveLength(1);
    expect(seen.prompts[4].messages.at(-1).text).toMatch(/made already/);
    expect(seen.lastRead).toMatch(/too long/);
  });

  test('parks a live change, and the model gets no word after it', async () => {
    const json = '{"changes": [{"kind": "hide_type", "type": "Suppliers"}]}';
    const { calls, told } = await turn('Lose Suppliers', ['use ontology.correct with', json]);
    expect(calls[0].answer.status).toBe('awaiting_approval');
    expect(told.map(({ type }) => type)).toEqual(['plan']);
  });
});

describe('a reviewed outside tool', () => {
  test('is listed, gets exactly the input written, and its output is fenced', async () => {
    const input = { deed: 'say', text: 'tide at noon' };
    const seen = await turn('Get it', ['use tool.odd.get with', JSON.stringify(input), ...DONE]);
    expect(seen.context).toContain('tool.odd.get: "The get tool."');
    expect(seen.calls[0].input).toEqual(input);
    expect(seen.calls[0].answer.status).toBe('executed');
    expect(seen.lastRead).toMatch(/<<< untrusted text.*tide at noon.*>>>/s);
  });

  test('that writes parks, and is not offered while exploring or to a narrower assistant', async () => {
    const put = () => ['use tool.odd.put with', '{"deed": "say", "text": "x"}'];
    const before = server.calls().length;
    expect((await turn('Put it', put())).calls[0].answer.status).toBe('awaiting_approval');
    expect(server.calls()).toHaveLength(before);
    await expect(turn('Put it', put(), { mode: 'explore' })).rejects.toThrow(/not offered/);
    const assistant = { name: 'A', instructions: 'x', mode: 'model', operations: ['tool.odd.get'] };
    await expect(turn('Put it', put(), { assistant })).rejects.toThrow(/not offered/);
  });
});

test('the agent can ask for a table to be kept in view, and sees its rows only once it is', async () => {
  const item = { kind: 'type', name: 'Customers' };
  const asked = await turn('Get to know the customers', ['ask to keep Customers']);
  expect(asked.told).toEqual([{ type: 'context_wanted', item }]);
  expect(asked.context).not.toContain('Alder');
  expect((await turn('Go on', [...DONE], { context: [item] })).context).toContain('Alder & Co');
});

test('the boot context has the running jobs', async () => {
  const jobs = [
    { operation: 'source.import', status: 'dispatching', progress: { done: 3, total: 9 } },
  ];
  expect((await turn('Is it done?', [...DONE], { jobs })).context).toContain(
    'The job source.import is running: 3 of 9 done.',
  );
});

test('a value is looked up, and sent as the data spells it', async () => {
  const said = 'count Customers where Country is norway';
  const { calls } = await turn('how many norway customers', [said, ...DONE]);
  expect(calls).toMatchObject([
    { input: { where: [{ value: 'Norway' }] }, answer: { result: { rows: [{ count: 2 }] } } },
  ]);
  const resolve = (text) => workspace.run('ontology.resolve', { kb: 'shop', text, exact: true });
  expect((await resolve('Nor')).matches).toEqual([]);
});

test('a year is all of its days, and no others', async () => {
  await addKb(workspace, 'log', {
    'Trips.csv': 'id,Left\n1,2020-12-31\n2,2021-01-01\n3,2021-12-31\n',
  });
  const answers = ['count Trips where Left in 2021', ...DONE];
  expect((await turn('Trips in 2021?', answers, { kb: 'log' })).lastRead).toContain('count = 2');
});

test('a filter follows a link to the row that holds a value', async () => {
  await addKb(workspace, 'linked');
  const { changes } = await workspace.run('ontology.suggest', { kb: 'linked' });
  await workspace.run('ontology.correct', { kb: 'linked', changes });
  const answers = ['total Freight of Orders where Customers is Birch Ltd', ...DONE];
  const seen = await turn('Total freight of orders by Birch Ltd?', answers, { kb: 'linked' });
  expect(seen.lastRead).toContain('total = 50');
  const said = 'count Orders where Customers.Country is Norway by Customers.City';
  const grouped = await turn('Orders from Norway per city', [said, ...DONE], { kb: 'linked' });
  expect(grouped.lastRead).toMatch(/"Oslo", count = 2\n.*"Bergen", count = 1$/);
});

test('changes on one card work in whatever order they were asked for', async () => {
  await addKb(workspace, 'edits');
  const said = [
    'rename table Customers to Clients',
    'rename City of Customers to Town',
    'replace oslo with Moss in City of Customers',
    'set City of Customers to Hull where CustomerID is 2',
  ];
  const request = 'Call Customers Clients and City Town, replace oslo with Moss, set 2 to Hull';
  const { calls } = await turn(request, [said.join('\n')], { kb: 'edits' });
  await workspace.approve(await workspace.get(calls[0].answer.id));
  const { rows } = await workspace.run('ontology.query', { kb: 'edits', type: 'Clients' });
  expect(rows.map(({ Town }) => Town)).toEqual(['Moss', 'Hull', 'Bergen']);
});

test('a reply that leaves out the one value that was found is completed', async () => {
  const told = async (reply) =>
    (await turn('How many orders?', ['count Orders', 'say', reply])).told
      .flatMap(({ type, text }) => (type === 'text' ? text : []))
      .join('');
  expect(await told(' There are many.')).toBe(' The result is 4.');
  expect(await told(' There are 4.')).toBe('');
});

test.each([
  ['count Customers by Country', ' The count is 2.', ' The first row has Country Norway, count 2.'],
  ['count Customers by Country', ' Norway, with 2.', ''],
  ['show Orders with highest Freight', ' It is 704.', ' The first row has Freight 50.'],
  ['show Freight of Orders', ' The total is 30.', ' The query found 4 rows.'],
  ['count Customers where City is it', ' None.', ' No row matched the filter on City.'],
  [undefined, ' It is a lot.', ' Nothing was looked up for this answer.'],
])('after %s, the reply "%s" cannot pass for the whole answer', async (command, reply, ending) => {
  const { told } = await turn('What is it?', [...(command ? [command] : []), 'say', reply]);
  expect(told.flatMap(({ type, text }) => (type === 'text' ? text : [])).join('')).toBe(ending);
});

test('a reply says which number of the question its query dropped', async () => {
  const { told } = await turn('How many orders cost over 20?', ['count Orders', 'say', ' 4.']);
  expect(told.at(-1).text).toBe(' The query did not use "20" from your message.');
});

test('after a change that failed the reply says so, even with a read in between', async () => {
  const failing = 'make Country of Customers the key';
  for (const commands of [[failing], [failing, 'count Customers']]) {
    const { told } = await turn('Make Country the key', [...commands, ...DONE]);
    expect(told.find(({ type }) => type === 'text').text).toBe('That did not work');
  }
});

test('a workflow is saved, and runs only when a person runs it', async () => {
  const said = 'workflow named Tidy\nhide Freight of Orders';
  await turn('A workflow Tidy that hides Freight', [said, ...DONE], { mode: 'monitor' });
  const columns = async () =>
    (await workspace.run('ontology.query', { kb: 'shop', type: 'Orders' })).columns.length;
  expect(await columns()).toBe(3);
  await workspace.run('workflow.run', { kb: 'shop', name: 'Tidy' });
  expect(await columns()).toBe(2);
});

test('a model that can think does so on a close call, and not when it is sure', async () => {
  const thoughts = async (answers) =>
    (await turn('Customers?', answers, {}, { canThink: true })).prompts.map(
      ({ thought }) => thought?.text,
    );
  expect(await thoughts(['count Customers', ...DONE])).toEqual([undefined, undefined, undefined]);
  const unsure = [['count Customers', 'show Customers'], 'show Customers', ...DONE];
  expect(await thoughts(unsure)).toEqual([undefined, 'Hm.', undefined, undefined]);
});

test('prompts are told to the gateway only when it asks', async () => {
  expect((await turn('Hello', [...DONE])).told).toEqual([]);
  const { told } = await turn('Hello', [...DONE], { showsPrompts: true });
  expect(told).toMatchObject(
    DONE.map(() => ({ type: 'prompt', text: expect.stringMatching(/Tables:.*Hello$/s) })),
  );
});
