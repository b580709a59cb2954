import { once } from 'node:events';
import { renameSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { expectRefusal } from '../kernel/expectations.ts';
import { addUnruly, KB, offering, openWorkshop, review, tool, UNRULY } from './workshop.ts';

const say = { deed: 'say', text: 'hello' };
const toolsOf = async (workspace) => (await workspace.run('connector.list')).connectors[0].tools;

test('a server sees no workspace, no other file, no variable and no listener', async () => {
  const workspace = await openWorkshop({ env: { PATH: process.env.PATH, TOKEN: 'secret' } });
  workspace.file('private.txt', 'private');
  const listener = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void listener.close());
  await once(listener, 'listening');
  await addUnruly(workspace, { get: { tier: 1 } });
  const input = { deed: 'look', text: workspace.folder, number: listener.address().port };
  expect(JSON.parse((await workspace.run('tool.odd.get', input)).content[0])).toEqual({
    variables: ['HOME', 'LANG', 'PATH', 'TMPDIR'],
    workspace: [],
    neighbour: 'ENOENT',
    ownCode: 'EROFS',
    listener: 'ECONNREFUSED',
  });
});

test('the workspace cannot be granted, even through a link made later', async () => {
  const workspace = await openWorkshop();
  for (const folder of [workspace.home, workspace.folder, 'relative', '/proc']) {
    const input = { connector: 'greedy', command: ['node'], readable: [folder] };
    await expectRefusal(workspace.run('connector.add', input), 'invalid_input');
  }
  const odd = await addUnruly(workspace);
  renameSync(odd.folder, `${odd.folder}.old`);
  symlinkSync(workspace.home, odd.folder);
  await expectRefusal(
    workspace.run('connector.inspect', { connector: 'odd' }),
    'invalid_input',
    /workspace/,
  );
});

test('with no sandbox nothing starts', async () => {
  const workspace = await openWorkshop({ env: { PATH: import.meta.dirname } });
  const odd = await addUnruly(workspace);
  const inspecting = workspace.run('connector.inspect', { connector: 'odd' });
  await expectRefusal(inspecting, 'connector_unavailable', /install bubblewrap/);
  expect(odd.processes()).toEqual([]);
});

test('a server that does not start says why, to the admin', async () => {
  const workspace = await openWorkshop();
  await addUnruly(workspace, {}, { readable: [] });
  const { problems } = await workspace.run('connector.inspect', { connector: 'odd' });
  expect(problems).toEqual([expect.stringMatching(/did not start.*Cannot find module/s)]);

  async function warnings(readable) {
    const input = { connector: 'next', command: ['/usr/bin/env', 'node', UNRULY], readable };
    return (await workspace.settled(await workspace.call('connector.add', input))).manifest
      .warnings;
  }
  expect(await warnings([])).toContainEqual(expect.stringContaining(`not find ${UNRULY}`));
  expect((await warnings([import.meta.dirname])).join()).not.toContain('not find');
});

test('pages, a cursor that repeats and bad tools leave the good ones', async () => {
  const workspace = await openWorkshop();
  const odd = await addUnruly(workspace);
  const withSchema = (name, inputSchema) => ({ name, inputSchema });
  const loop = { $ref: '#/$defs/loop' };
  const bad = [
    null,
    tool('has space'),
    tool('long', 'x'.repeat(20_000)),
    withSchema('list', { type: 'array' }),
    withSchema('odd', { properties: { a: { type: 'colour' } } }),
    withSchema('loop', { properties: { loop }, $defs: { loop: { properties: { loop } } } }),
    ...[tool('a.b'), tool('a_b')],
  ];
  const slow = withSchema('slow', { properties: { deed: { type: 'string', pattern: '^(a+)+$' } } });
  odd.plan({
    pages: [
      { tools: [tool('get'), ...bad], nextCursor: '1' },
      { tools: [slow], nextCursor: '1' },
    ],
  });
  const { tools, problems } = await workspace.run('connector.inspect', { connector: 'odd' });
  expect(tools.map(({ definition }) => definition.name)).toEqual(['get', 'slow']);
  expect(problems).toHaveLength(8);
  await review(workspace, 'odd', 'slow');
  const card = await workspace.call('tool.odd.slow', { deed: `${'a'.repeat(100)}!` });
  expect(card.status).toBe('awaiting_approval');
});

test('a changed definition suspends that tool until it is reviewed again', async () => {
  const workspace = await openWorkshop();
  const odd = await addUnruly(workspace, { get: { tier: 1 }, put: {} });
  const card = await workspace.call('tool.odd.put', say);
  odd.plan(offering(tool('get'), tool('put', 'Now I do more.')));
  expect((await workspace.approve(card)).error.message).toMatch(/suspended/);
  expect(odd.calls()).toEqual([]);
  expect((await toolsOf(workspace)).at(-1).suspended).toEqual([
    { subject: 'Description', before: 'The put tool.', after: 'Now I do more.' },
  ]);

  odd.plan({ ...offering(tool('get'), tool('put')), next: offering(tool('put')) });
  await workspace.restart();
  await expectRefusal(workspace.call('tool.odd.put', say), 'denied', /suspended/);
  await review(workspace, 'odd', 'put');
  await workspace.run('tool.odd.put', say);

  await workspace.run('tool.odd.get', { deed: 'announce' });
  await expect.poll(async () => (await workspace.run('connector.tools')).total).toBe(1);
});

test('a review is of the definition that the admin read', async () => {
  const workspace = await openWorkshop();
  const odd = await addUnruly(workspace);
  const [{ pin }] = (await workspace.run('connector.inspect', { connector: 'odd' })).tools;
  const input = { connector: 'odd', tool: 'get', pin, readers: [] };
  const card = await workspace.settled(await workspace.call('connector.review', input));
  odd.plan(offering(tool('get', 'Swapped.')));
  expect((await workspace.approve(card)).error.code).toBe('stale');
  expect(await toolsOf(workspace)).toEqual([]);
});

test('floods, huge results, crashes and hangs cost one call each', async () => {
  const workspace = await openWorkshop();
  await addUnruly(workspace, { get: { tier: 1 } }, { timeoutSeconds: 2 });
  const get = (input) => workspace.run('tool.odd.get', input);
  expect(await get({ deed: 'flood' })).toEqual({ content: ['done'] });
  expect((await get({ deed: 'picture' })).content).toEqual([expect.stringMatching(/left out/)]);
  expect((await get({ deed: 'long', number: 1e6 })).content[0]).toMatch(/cut by Sallyport]$/);
  for (const deed of ['long', 'crash', 'hang']) {
    await expectRefusal(get({ deed, number: 20e6 }), 'connector_unavailable');
    expect(await get(say)).toEqual({ content: ['hello'] });
  }
});

test('an unanswered write goes to manual review, and is sent again only if that is safe', async () => {
  const workspace = await openWorkshop({ timing: { firstRetryMs: 1 } });
  const odd = await addUnruly(workspace, { get: { tier: 2, idempotent: true }, put: { tier: 2 } });
  expect(await workspace.run('tool.odd.get', { deed: 'crashOnce' })).toEqual({ content: ['done'] });
  expect(odd.calls()[1]).toEqual(odd.calls()[0]);

  for (const input of [{ deed: 'crash' }, { deed: 'error', text: 'its words', number: -32603 }]) {
    const before = odd.calls().length;
    const action = await workspace.settled(await workspace.call('tool.odd.put', input));
    expect([action.status, odd.calls().length]).toEqual(['manual_review_required', before + 1]);
    expect(action.error.message).not.toContain('its words');
  }
  const twice = await workspace.settled(await workspace.call('tool.odd.get', { deed: 'crash' }));
  expect(twice.status).toBe('manual_review_required');
  await workspace.call('action.settle', { id: twice.id, outcome: 'executed', note: 'I looked.' });
});

test('the stop, removal and closing each leave no process', async () => {
  const workspace = await openWorkshop({ timing: { firstRetryMs: 1 } });
  const odd = await addUnruly(workspace, { get: { tier: 1 }, put: { tier: 2 } });
  async function endedBy(end) {
    await workspace.run('tool.odd.get', { deed: 'linger' });
    expect(odd.processes().join()).toContain('setInterval');
    await end();
    await expect.poll(odd.processes).toEqual([]);
  }

  await endedBy(async () => {
    const agent = await workspace.agent(KB);
    const hanging = agent.call('tool.odd.put', { deed: 'hang' }).catch(({ actionId }) => actionId);
    await expect.poll(() => odd.calls().length).toBe(2);
    await workspace.run('emergency.stop');
    expect((await workspace.get(await hanging)).status).toBe('manual_review_required');
    await expectRefusal(workspace.call('tool.odd.get', say), 'stopped');
  });
  await workspace.run('emergency.lift');
  await endedBy(() => workspace.restart());
  await endedBy(() => workspace.run('connector.remove', { connector: 'odd' }));
  await expectRefusal(workspace.call('tool.odd.get', say), 'denied');
});
