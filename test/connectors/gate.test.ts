import { expect, test } from 'vitest';
import { catalog } from '../../gateway/contract/catalog.ts';
import { RELEASE_LIMITS } from '../../gateway/contract/limits.ts';
import { expectRefusal } from '../kernel/expectations.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { addUnruly, KB, openWorkshop, review } from './workshop.ts';

const SECRET = 'Pay ada@example.org';
const say = { deed: 'say', text: SECRET };
const taintOf = async (agent) => (await agent.run('session.current')).taintedBy;

test('no shipped operation has a name that a tool could take', () => {
  expect([...catalog.keys()].filter((name) => /^tool[._]/.test(name))).toEqual([]);
});

test('results and errors, of reads and writes, are redacted and recorded, and taint', async () => {
  const workspace = await openWorkshop();
  await addUnruly(workspace, { get: { tier: 1 }, put: { tier: 2 } });
  for (const operation of ['tool.odd.get', 'tool.odd.put']) {
    for (const deed of ['say', 'refuse', 'error']) {
      const agent = await workspace.agent(KB);
      const answer = await agent.call(operation, { ...say, deed, number: -32602, kb: 'its own' });
      expect(answer.status).toBe(deed === 'say' ? 'executed' : 'failed');
      expect(JSON.stringify(answer)).toContain('Pay [redacted email]');
      expect(workspace.events().slice(-2)).toMatchObject([
        { type: 'release', action: answer.id, release: { redactions: 1, sources: [2 ** 32 + 1] } },
        { type: 'session.tainted', session: agent.id },
      ]);
      expect(JSON.stringify(await agent.get(answer.id))).not.toContain('ada@');
      expect((await agent.call('tool.odd.put', say)).rule).toBe('tainted_draft');
    }
  }
  const agent = await workspace.agent(KB);
  const long = await agent.call('tool.odd.get', { deed: 'long', number: 1_000_000 });
  expect(long.result.content[0]).toHaveLength(RELEASE_LIMITS.fieldChars);
  await verifiedLog(workspace);
});

test('trusted output does not taint, unless the trust has since been taken back', async () => {
  const workspace = await openWorkshop();
  await addUnruly(workspace, { put: { tier: 2, trusted: true } });
  const agent = await workspace.agent(KB);
  const { id } = await agent.call('tool.odd.put', say);
  expect(await taintOf(agent)).toEqual([]);
  await review(workspace, 'odd', 'put', { tier: 2 });
  await agent.get(id);
  expect(await taintOf(agent)).toEqual(['the connector odd']);
});

test('output is only for the reader groups, whatever role a person has', async () => {
  const workspace = await openWorkshop();
  const readers = ['finance'];
  const odd = await addUnruly(workspace, { get: { tier: 1, readers }, put: { readers } });
  const outsider = await workspace.agent(KB);
  for (const caller of [workspace, outsider]) {
    await expectRefusal(caller.call('tool.odd.get', say), 'denied', /reader groups/);
    expect((await caller.run('connector.tools')).total).toBe(0);
  }
  expect(odd.calls()).toEqual([]);

  const member = await workspace.addUser('member', ['operator'], readers);
  const agent = await workspace.agent(KB, {}, member);
  const failedRead = await member.call('tool.odd.get', { ...say, deed: 'refuse' });
  expect(JSON.stringify(await workspace.get(failedRead.id))).not.toContain('Pay');
  const ids = [];
  for (const deed of ['say', 'refuse']) {
    const { id } = await agent.call('tool.odd.put', { ...say, deed });
    const seen = await workspace.approve(await workspace.get(id));
    expect(JSON.stringify({ ...seen, manifest: undefined })).not.toContain('Pay');
    const { result, error } = await member.get(id);
    expect(JSON.stringify([result, error])).toContain(SECRET);
    ids.push(id);
  }
  await workspace.run('user.update', { name: 'member', groups: [] });
  for (const id of ids) expect(JSON.stringify(await agent.get(id))).not.toContain('Pay');
  expect(await taintOf(agent)).toEqual([]);
});

test('rules name a connector, and a review makes waiting cards stale', async () => {
  const workspace = await openWorkshop();
  const odd = await addUnruly(workspace, { get: { tier: 1 }, put: {} });
  const card = await workspace.call('tool.odd.put', say);
  await review(workspace, 'odd', 'put', { idempotent: true });
  expect((await workspace.approve(card)).error.code).toBe('stale');

  await workspace.run('policy.set', { rules: [{ name: 'No', effect: 'deny', systems: ['odd'] }] });
  const agent = await workspace.agent(KB);
  await expectRefusal(agent.call('tool.odd.get', say), 'denied', /"No"/);
  await agent.run('source.list', { kb: KB });
  const steps = [{ operation: 'tool.odd.put', input: say }];
  await expectRefusal(workspace.call('plan.submit', { steps }), 'invalid_input');
  expect(odd.calls()).toEqual([]);

  await workspace.run('connector.withdraw', { connector: 'odd', tool: 'get' });
  await expectRefusal(workspace.call('tool.odd.get', say), 'denied', /no operation/);
  const hashes = workspace.events().filter(({ type }) => type === 'catalog.set');
  expect(new Set(hashes.map(({ hash }) => hash)).size).toBe(5);
});

test('a limit on objects parks an outside write, since nothing can count them', async () => {
  const workspace = await openWorkshop();
  await addUnruly(workspace, { put: { tier: 2 } });
  await workspace.run('policy.set', {
    rules: [{ name: 'Few', effect: 'limit_objects', objects: 5 }],
  });
  const agent = await workspace.agent(KB);
  expect(await agent.call('tool.odd.put', say)).toMatchObject({
    status: 'awaiting_approval',
    rule: 'rule:0',
  });
});

test("a review's card shows what the checker finds", async () => {
  const workspace = await openWorkshop();
  await addUnruly(workspace);
  const { tools } = await workspace.run('connector.inspect', { connector: 'odd' });
  async function found(tier) {
    const input = { connector: 'odd', tool: 'put', pin: tools[1].pin, readers: [], tier };
    const card = await workspace.settled(await workspace.call('connector.review', input));
    return card.manifest.preview.detail.review;
  }
  expect((await found(3)).check).toMatchObject({ result: 'holds', gaps: [] });
  const { check, newlyPossible } = await found(2);
  expect(check.result).toBe('violated');
  expect(check.invariants.find(({ trace }) => trace).trace.steps.at(-1).name).toBe('tool.odd.put');
  expect(newlyPossible.calls).toMatchObject([{ operation: 'tool.odd.put' }]);

  await review(workspace, 'odd', 'put', { tier: 3 });
  const { id } = await (await workspace.agent(KB)).call('tool.odd.put', { deed: 'echo' });
  expect((await found(2)).history.calls).toMatchObject([
    { action: id, before: 'needs_approval', after: 'runs' },
  ]);
});

test("a tool's effects are on its cards, and are what the checker takes it to do", async () => {
  const workspace = await openWorkshop();
  await addUnruly(workspace);
  const { tools } = await workspace.run('connector.inspect', { connector: 'odd' });
  const input = { connector: 'odd', tool: 'put', pin: tools[1].pin, readers: [] };
  const cardFor = async (terms) =>
    workspace.settled(await workspace.call('connector.review', { ...input, ...terms }));

  const { preview, warnings } = (await cardFor({ tier: 2, effects: ['changes_live'] })).manifest;
  const after = 'reads untrusted text, changes what is live';
  expect(preview.diff).toContainEqual({ subject: 'Effects', before: null, after });
  expect(warnings.join()).toMatch(/takes your word/);
  const { trace } = preview.detail.review.check.invariants.find(({ trace }) => trace);
  expect(trace.steps.at(-1)).toMatchObject({ name: 'tool.odd.put', effects: ['changes_live'] });
  const mild = await cardFor({ tier: 2, trusted: true, effects: ['writes_draft'] });
  expect(mild.manifest.preview.detail.review.check.result).toBe('holds');
  const asRead = workspace.run('connector.review', {
    ...input,
    tier: 1,
    effects: ['writes_draft'],
  });
  await expectRefusal(asRead, 'invalid_input', /cannot be tier 1/);

  // An empty list cannot make a write look harmless.
  await review(workspace, 'odd', 'put', { effects: [], reversible: true });
  const card = await workspace.settled(await workspace.call('tool.odd.put', say));
  expect(card.manifest.description).toMatch(
    /Effects: reads untrusted text, writes outside\. .*taken back/,
  );
  await review(workspace, 'odd', 'put', { effects: [] });
  expect((await workspace.approve(card)).error.code).toBe('stale');
});
