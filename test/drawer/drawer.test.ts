import { appendFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { DAY_MS } from '../../gateway/contract/limits.ts';
import { addUnruly, extensionSource, installFolder } from '../connectors/workshop.ts';
import { movableClock, openTestWorkspace } from '../support/workspace.ts';
import { addKb, converse, ENV } from './drawer-workspace.ts';

const script = (...acts) => JSON.stringify(acts);
const ECHO = script(['echo']);
const QUERY = ['call', 'ontology.query', { kb: 'shop', type: 'Customers' }];
const change = { kind: 'rename_property', type: 'Customers', property: 'City', to: 'Town' };
const RENAME = ['call', 'ontology.correct', { kb: 'shop', changes: [change] }];

let workspace, file, clock;

beforeEach(async () => {
  clock = movableClock();
  const env = { ...ENV, LANG: 'C', TOKEN: 'secret' };
  const modelEntry = path.join(import.meta.dirname, 'scripted-model.ts');
  workspace = await openTestWorkspace({ clock, env, modelEntry });
  env.SALLYPORT_CACHE = workspace.folder;
  await workspace.restart();
  file = workspace.file('tiny.gguf', 'GGUF');
});

afterEach(() => workspace.close());

async function ready(model = {}) {
  await workspace.run('model.add', { path: file, ...model });
  await workspace.run('agent.enable');
  await addKb(workspace, 'shop');
  return converse(workspace, 'shop');
}

const transcript = async ({ conversation }) =>
  (await workspace.run('drawer.transcript', { conversation })).entries;
const released = (session) =>
  workspace
    .events()
    .filter((event) => event.type === 'release' && event.session === session)
    .map(({ of }) => of);

describe('the registry', () => {
  test('names each cause for which a file is refused', async () => {
    const add = (path) => workspace.run('model.add', { path });
    await expect(add(`${file}.missing`)).rejects.toThrow(/There is no file/);
    await expect(add(path.dirname(file))).rejects.toThrow(/is not a file/);
    await expect(add(workspace.file('notes.gguf', 'a,b'))).rejects.toThrow(/not a GGUF file/);
    await expect(add('https://models.invalid/a.gguf')).rejects.toThrow(/remote location/);
    await expect(add(workspace.file('My-OPUS.gguf', 'GGUF'))).rejects.toThrow(/frontier model/);
    await expect(add(workspace.file('a-00001-of-00002.gguf', 'GGUF'))).rejects.toThrow(
      /no file .*a-00002-of-00002/,
    );
    expect((await workspace.run('model.list')).models).toEqual([]);
  });

  test('takes a split file whole, and makes the first model the default', async () => {
    workspace.file('big-00001-of-00002.gguf', 'GGUF1');
    const second = workspace.file('big-00002-of-00002.gguf', 'GGUF2');
    expect(await workspace.run('model.add', { path: second })).toEqual({ model: 'big' });
    await workspace.run('model.add', { path: file });
    await expect(workspace.run('model.add', { path: file })).rejects.toThrow(/already has/);
    const list = async () => (await workspace.run('model.list')).models;
    expect(await list()).toMatchObject([
      { name: 'big', sizeBytes: 10, default: true },
      { name: 'tiny', default: false },
    ]);
    await workspace.run('model.set_default', { model: 'tiny' });
    expect((await list()).map((model) => model.default)).toEqual([false, true]);
  });

  test('a file that changes while its card waits is not added', async () => {
    const card = await workspace.settled(await workspace.call('model.add', { path: file }));
    appendFileSync(file, 'more');
    expect((await workspace.approve(card)).error.code).toBe('stale');
  });

  test('a file that changes or goes after approval is refused, and one put back is used', async () => {
    const drawer = await ready();
    appendFileSync(file, 'more');
    expect((await drawer.ask(ECHO)).error.message).toMatch(/has changed since it was approved/);
    rmSync(file);
    await expect(converse(workspace, 'shop')).rejects.toThrow(/There is no file/);
    workspace.file('tiny.gguf', 'GGUF');
    expect((await drawer.ask(ECHO)).outcome).toBe('answered');
  });

  test('revoking a model ends its sessions', async () => {
    const drawer = await ready();
    await workspace.run('model.revoke', { model: 'tiny' });
    await expect(drawer.ask(ECHO)).rejects.toThrow(/no open drawer session/);
    await expect(converse(workspace, 'shop')).rejects.toThrow(/no model to use/);
  });

  test('the agent is off until it is switched on', async () => {
    await workspace.run('model.add', { path: file });
    await expect(converse(workspace, 'shop')).rejects.toThrow(/agent is off/);
  });
});

describe('the model process', () => {
  test('gets four variables and, in a sandbox, no network and no workspace', async () => {
    const drawer = await ready();
    const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
    await new Promise((resolve) => server.on('listening', resolve));
    const url = `http://127.0.0.1:${server.address().port}`;
    const seen = JSON.parse((await drawer.ask(script(['look', workspace.home, url]))).reply);
    server.close();
    const { sandboxed } = await workspace.run('model.list');
    // Bubblewrap adds PWD.
    expect(['PATH', 'HOME', 'TMPDIR', 'LANG', 'PWD']).toEqual(expect.arrayContaining(seen.env));
    expect({ files: seen.files.length > 0, network: seen.reached }).toEqual({
      files: !sandboxed,
      network: !sandboxed,
    });
  });

  test.each([
    [['exit'], /ended unexpectedly \(status 3/],
    [['kill'], /ran out of memory/],
    [['babble'], /not a message/],
    [['flood'], /too long/],
    [[...QUERY, 'another key'], /no turn may make/],
  ])('%j fails the turn clearly, and the next one runs', async (act, message) => {
    const drawer = await ready();
    expect(await drawer.ask(script(act))).toMatchObject({
      outcome: 'failed',
      error: { message: expect.stringMatching(message) },
    });
    expect(JSON.parse((await drawer.ask(ECHO)).reply).history).toHaveLength(1);
  });

  test('cannot approve its own card', async () => {
    const drawer = await ready();
    const { action } = await drawer.ask(script(RENAME));
    const { digest } = await workspace.get(action);
    const { calls } = await drawer.ask(
      script(['call', 'approval.approve', { id: action, digest }]),
    );
    expect(calls[0].status).toBe('denied');
    expect((await workspace.get(action)).status).toBe('awaiting_approval');
  });

  test.each(['drawer.stop', 'agent.disable', 'emergency.stop'])(
    '%s ends one that ignores a stop',
    async (operation) => {
      const drawer = await ready();
      const speaking = new Promise(
        (resolve) => (drawer.onEvent = ({ type }) => type === 'text' && resolve()),
      );
      const turn = drawer.ask(script(['hang']));
      await speaking;
      await expect(drawer.ask(ECHO)).rejects.toThrow(/still at work/);
      await workspace.run(
        operation,
        operation === 'drawer.stop' ? { session: drawer.session } : {},
      );
      expect((await turn).outcome).toBe('stopped');
    },
  );
});

describe('a conversation', () => {
  test('parks a live change, tells the agent of a rejection, and records both releases', async () => {
    const drawer = await ready();
    const parked = await drawer.ask(script(RENAME));
    expect(parked).toMatchObject({ outcome: 'parked', calls: [{ status: 'awaiting_approval' }] });
    expect(JSON.parse((await drawer.ask(ECHO)).reply).waiting).toBe(1);
    await workspace.call('approval.reject', { id: parked.action, reason: 'Reports use it' });
    const told = JSON.parse((await drawer.nextTurn()).reply);
    expect(told).toMatchObject({ waiting: 0, cause: { decision: { status: 'rejected' } } });
    expect(told.cause.decision.error.message).toContain('Reports use it');
    expect(released(drawer.session)).toEqual(['message', 'action', 'message', 'action']);
    expect((await transcript(drawer)).find(({ type }) => type === 'call').status).toBe('rejected');
  });

  test('is resumed with its taint and its context, under the labels of today', async () => {
    await addKb(workspace, 'notes', { 'Notes.csv': `id,text\n1,${'a long remark '.repeat(9)}\n` });
    await ready();
    const first = await converse(workspace, 'notes');
    const items = [{ kind: 'note', text: 'Prices are in euros' }];
    await workspace.run('drawer.set_context', { session: first.session, items });
    const message = script(['call', 'ontology.query', { kb: 'notes', type: 'Notes' }], ['echo']);
    expect((await first.ask(message)).calls[0].result.rows[0].text).toContain('long remark');

    const columns = [{ column: 'text', visibility: 'hidden' }];
    await workspace.run('source.relabel', { kb: 'notes', source: 'Notes.csv', columns });
    const second = await converse(workspace, 'notes', { conversation: first.conversation });
    const { reply } = await second.ask(ECHO);
    expect(JSON.parse(reply)).toMatchObject({
      context: items,
      history: [{ message, answer: { result: { rows: [{ id: 1 }] } } }],
    });
    expect(reply).not.toContain('long remark');
    expect(released(second.session)).toEqual(['history', 'context', 'message']);
    await workspace.run('drawer.set_context', {
      session: second.session,
      items: [{ kind: 'type', name: 'Notes' }],
    });
    const changes = workspace
      .events()
      .filter(({ type, session }) => session === second.session && type.startsWith('context.'));
    expect(changes.map(({ type, kind }) => `${type} ${kind}`)).toEqual([
      'context.added note',
      'context.removed note',
      'context.added type',
    ]);
    const { sessions } = await workspace.run('session.list');
    expect(sessions.find(({ id }) => id === second.session).taintedBy).toEqual(['Notes.csv']);
    const { conversations } = await workspace.run('drawer.list', { kb: 'notes' });
    expect(conversations).toMatchObject([{ sessions: [first.session, second.session] }]);
  });

  test("is its owner's alone", async () => {
    const { session, conversation, ask } = await ready();
    await ask(ECHO);
    const other = await workspace.addUser('other', ['admin']);
    await expect(other.run('drawer.ask', { session, text: ECHO })).rejects.toThrow(/no open/);
    await expect(other.run('drawer.transcript', { conversation })).rejects.toThrow(/no conv/);
    await expect(converse(workspace, 'shop', { conversation }, other)).rejects.toThrow(/no conv/);
    expect((await other.run('drawer.list')).conversations).toEqual([]);
    const theirs = await converse(workspace, 'shop', {}, other);
    expect(JSON.parse((await theirs.ask(ECHO)).reply).history).toEqual([]);
  });

  test('loses its data in a purge, and is deleted when its time is up', async () => {
    const drawer = await ready();
    await drawer.ask(script(QUERY));
    expect(JSON.stringify(await transcript(drawer))).toContain('Alder');
    await workspace.run('source.purge', { kb: 'shop', source: 'Customers.csv' });
    expect(JSON.stringify(await transcript(drawer))).not.toContain('Alder');

    await workspace.run('policy.set', { transcriptRetentionDays: 1 });
    clock.move(2 * DAY_MS);
    await workspace.kernel.sweep();
    const count = workspace.kernel.ledger.db.prepare('SELECT count(*) FROM transcript_entries');
    expect(count.pluck().get()).toBe(0);
  });
});

test('a context addition that the agent proposes waits for the person', async () => {
  const drawer = await ready();
  const item = { kind: 'type', name: 'Orders' };
  await drawer.ask(script(['send', { type: 'context_wanted', item }]));
  expect(await transcript(drawer)).toContainEqual({ type: 'context_wanted', item });
  const add = { session: drawer.session, items: [item] };
  const { calls, reply } = await drawer.ask(script(['call', 'drawer.set_context', add], ['echo']));
  expect(calls[0].status).toBe('denied');
  expect(JSON.parse(reply).context).toEqual([]);
  await workspace.run('drawer.set_context', add);
  expect(JSON.parse((await drawer.ask(ECHO)).reply).context).toEqual([item]);
});

test('full prompts are kept only after a card, and go with a purge or the setting', async () => {
  const drawer = await ready();
  const show = () => drawer.ask(script(['send', { type: 'prompt', text: 'Alder' }], ['echo']));
  const kept = async () =>
    (await transcript(drawer)).flatMap(({ type, text }) => (type === 'prompt' ? text : []));
  const card = await workspace.settled(await workspace.call('prompts.enable', {}));
  expect(card).toMatchObject({ status: 'awaiting_approval', tier: 3 });
  expect(JSON.parse((await show()).reply).showsPrompts).toBe(false);
  expect(await kept()).toEqual([]);

  await workspace.approve(card);
  expect(JSON.parse((await show()).reply).showsPrompts).toBe(true);
  expect(await kept()).toEqual(['Alder']);
  await workspace.run('source.purge', { kb: 'shop', source: 'Customers.csv' });
  expect(await kept()).toEqual([expect.stringMatching(/^Erased/)]);
  await workspace.run('prompts.disable');
  await show();
  expect(await kept()).toEqual([]);
});

describe('usage', () => {
  test('each turn is counted, with no text, up to the ceiling and then the cap', async () => {
    const drawer = await ready({ creditMultiplier: 3 });
    await workspace.run('usage.set_limits', { sessionCredits: 3, monthlyCredits: 4.5 });
    await drawer.ask(script(QUERY));
    await drawer.ask(ECHO);
    await expect(drawer.ask(ECHO)).rejects.toThrow(/ceiling of 3 credits/);
    const next = await converse(workspace, 'shop');
    await next.ask(ECHO);
    await expect(next.ask(ECHO)).rejects.toThrow(/cap of 4.5 credits/);
    expect(await workspace.run('usage.get', { session: next.session })).toMatchObject({
      usedThisMonth: 4.5,
      usedInSession: 1.5,
    });
    const [event] = workspace.events().filter(({ type }) => type === 'turn.ended');
    expect(event).toMatchObject({
      session: drawer.session,
      credits: 1.5,
      calls: 1,
      promptTokens: 10,
    });
    expect(event.commitments).toBeUndefined();
  });
});

describe('an assistant', () => {
  const clerk = {
    name: 'Clerk',
    instructions: 'Be brief.',
    mode: 'model',
    operations: ['ontology.query'],
  };

  test('is drafted by the agent, published by a person, and held to its tools', async () => {
    const drawer = await ready();
    const named = { kb: 'shop', name: 'Clerk' };
    const { calls } = await drawer.ask(
      script(
        ['call', 'assistant.save', { kb: 'shop', ...clerk }],
        ['call', 'assistant.publish', named],
      ),
      { mode: 'monitor' },
    );
    expect(calls.map(({ status }) => status)).toEqual(['executed', 'denied']);
    await expect(drawer.ask(ECHO, { assistant: 'Clerk' })).rejects.toThrow(/no published/);

    await workspace.run('assistant.publish', named);
    const { reply } = await drawer.ask(script(QUERY, ['echo']), { assistant: 'Clerk' });
    expect(JSON.parse(reply).assistant).toEqual(clerk);
    expect((await drawer.ask(script(RENAME), { assistant: 'Clerk' })).outcome).toBe('failed');
    expect((await workspace.run('approval.list')).actions).toEqual([]);

    await workspace.run('assistant.remove', named);
    expect(await workspace.run('assistant.list', { kb: 'shop' })).toEqual({
      drafts: [],
      published: [],
      fromExtensions: [],
    });
  });

  test('can come from an extension, and goes when that is revoked', async () => {
    const drawer = await ready();
    const assistant = { instructions: 'Tidy up.', mode: 'model', operations: ['ontology.correct'] };
    await installFolder(
      workspace,
      extensionSource(workspace, { server: undefined, assistant }).source,
    );
    const brought = { name: 'odd (extension)', ...assistant };
    expect((await workspace.run('assistant.list', { kb: 'shop' })).fromExtensions).toEqual([
      brought,
    ]);
    await expect(workspace.run('assistant.save', { kb: 'shop', ...brought })).rejects.toThrow(
      /another name/,
    );
    const parked = await drawer.ask(script(['echo'], RENAME), { assistant: brought.name });
    expect(JSON.parse(parked.reply).assistant).toEqual(brought);

    await workspace.run('extension.revoke', { extension: 'odd' });
    await workspace.call('approval.reject', { id: parked.action });
    expect((await drawer.nextTurn()).error.message).toMatch(/no published assistant/);
  });

  test('reaches only the outside tools that it names', async () => {
    const drawer = await ready();
    const server = await addUnruly(workspace, { get: { tier: 1 }, put: { tier: 1 } });
    await workspace.run('assistant.save', { kb: 'shop', ...clerk, operations: ['tool.odd.get'] });
    await workspace.run('assistant.publish', { kb: 'shop', name: 'Clerk' });
    const use = (tool) =>
      drawer.ask(script(['call', `tool.odd.${tool}`, { deed: 'say', text: 'x' }]), {
        assistant: 'Clerk',
      });
    expect((await use('get')).calls[0].status).toBe('executed');
    expect((await use('put')).outcome).toBe('failed');
    expect(server.calls()).toHaveLength(1);
    expect((await transcript(drawer)).find(({ type }) => type === 'call').status).toBe('executed');
  });

  test('can only narrow its mode', async () => {
    const wider = { kb: 'shop', ...clerk, mode: 'explore', operations: ['ontology.correct'] };
    await expect(workspace.run('assistant.save', wider)).rejects.toThrow(/does not have/);
  });
});
