import { describe, expect, test } from 'vitest';
import { catalog } from '../../gateway/contract/catalog.ts';
import { DAY_MS } from '../../gateway/contract/limits.ts';
import { digestOf } from '../../gateway/formats/digest.ts';
import { movableClock } from '../support/workspace.ts';
import { expectRefusal, shopForTest } from './expectations.ts';
import { KB, rename } from './shop.ts';

const step = (operation, input) => ({ operation, input });
const viaBranch = (...changes) => ({
  steps: [
    step('branch.create', { kb: KB, name: 'b' }),
    ...changes.map((change) => step('ontology.correct', { ...change, branch: 'b' })),
    step('branch.promote', { kb: KB, branch: 'b' }),
  ],
});

describe('a card', () => {
  test('holds the exact call, survives a restart, and runs once when approved', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    const claims = { actor: 'admin', approver: 'admin', risk: 'none', tier: 1 };
    const { id } = await agent.call('ontology.correct', rename('Label', 'Name'), {
      claims,
      reason: 'Clearer.',
    });
    await shop.restart();

    const [card] = (await shop.run('approval.list')).actions;
    expect(card).toMatchObject({
      id,
      tier: 3,
      commitClass: 'correction_apply_active',
      digest: digestOf(card.manifest),
    });
    expect(card.manifest).toMatchObject({
      call: step('ontology.correct', rename('Label', 'Name')),
      requester: `system:fde:${agent.id}`,
      reason: 'Clearer.',
      reversible: true,
      preview: {
        diff: [
          { before: expect.stringContaining('Label'), after: expect.stringContaining('Name') },
        ],
      },
    });
    expect(await shop.properties()).toContain('Label');

    const waiting = agent.get(id, 30);
    await expectRefusal(shop.approve({ id, digest: '0'.repeat(64) }), 'wrong_digest');
    expect(await shop.approve(card)).toMatchObject({ id, status: 'executed', decidedBy: 'admin' });
    expect((await waiting).status).toBe('executed');
    await expectRefusal(shop.approve(card), 'already_decided');
    expect(await shop.properties()).toEqual(['ItemID', 'Name', 'Price']);
    expect(
      shop
        .eventsOf(card)
        .map(({ type }) => type)
        .filter((type) => type !== 'release'),
    ).toEqual(['call', 'action.parked', 'action.approved', 'action.dispatched', 'action.finished']);
  });

  test('when rejected changes nothing, and the agent is told why', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    const before = await shop.mainDigest();
    const card = await agent.call('ontology.correct', rename('Label', 'Name'));
    await shop.call('approval.reject', { id: card.id, reason: 'Reports use Label.' });
    expect(await agent.get(card.id)).toMatchObject({
      status: 'rejected',
      error: { code: 'rejected', message: 'admin rejected it: Reports use Label.' },
    });
    await expectRefusal(shop.approve(card), 'already_decided');
    expect(await shop.mainDigest()).toBe(before);
    expect(JSON.stringify(shop.events())).not.toMatch(/Reports|Label|shop/);
  });

  test('gets one decision when several people decide at once', async () => {
    const shop = await shopForTest({ secondApprover: true });
    const card = await shop.call('ontology.correct', rename('Label', 'Name'));
    const reject = () => shop.approver.call('approval.reject', { id: card.id });
    const outcomes = await Promise.allSettled([
      shop.approve(card),
      shop.approver.approve(card),
      reject(),
      reject(),
    ]);
    expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    expect(outcomes.filter(({ reason }) => reason?.code === 'already_decided')).toHaveLength(3);
  });

  test('goes stale on a related change only, and is resubmitted in one step, once', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    const replace = (find, replacement) => ({
      kb: KB,
      changes: [{ kind: 'replace_text', type: 'Items', property: 'Label', find, replacement }],
    });
    const unrelated = await agent.call('ontology.correct', rename('Price', 'Cost'));
    const related = await agent.call('ontology.correct', replace('Item', 'Thing'));
    await shop.run('ontology.correct', replace('Item 1', 'First'));
    expect((await shop.approve(unrelated)).status).toBe('executed');
    expect(await shop.approve(related)).toMatchObject({
      status: 'failed',
      error: { code: 'stale' },
    });

    const fresh = await shop.call('action.resubmit', { id: related.id });
    expect(fresh.manifest.warnings).toContainEqual(
      expect.stringContaining(`system:fde:${agent.id}`),
    );
    await expectRefusal(shop.call('action.resubmit', { id: related.id }), 'already_decided');
    expect((await shop.approve(fresh)).status).toBe('executed');
    expect((await agent.get(related.id)).followedBy).toBe(fresh.id);
  });

  test('expires after seven days, and is resubmitted with its secret', async () => {
    const clock = movableClock();
    const shop = await shopForTest({ clock });
    const una = { name: 'una', passphrase: 'the passphrase of una' };
    const card = await shop.call('user.create', { ...una, roles: ['auditor'] });
    clock.move(7 * DAY_MS - 60_000);
    await shop.restart();
    expect((await shop.run('approval.list')).actions).toHaveLength(1);
    clock.move(60_000);
    await expectRefusal(shop.approve(card), 'expired');
    expect((await shop.run('approval.list')).actions).toEqual([]);
    await shop.approve(await shop.call('action.resubmit', { id: card.id }));
    await expect(shop.gateway.login(una)).resolves.toHaveProperty('token');
  });

  test('that is edited is replaced, by its owner alone, and still parks', async () => {
    const shop = await shopForTest({ preset: 'strict' });
    const card = await (await shop.agent(KB)).call('branch.create', { kb: KB, name: 'first' });
    const edit = { id: card.id, input: { kb: KB, name: 'second' } };
    await expectRefusal(shop.approver.call('action.resubmit', edit), 'denied');
    const edited = await shop.call('action.resubmit', edit);
    expect(edited).toMatchObject({ status: 'awaiting_approval', rule: 'resubmitted' });
    await expectRefusal(shop.approver.approve(card), 'already_decided');
    expect((await shop.approver.approve(edited)).result).toEqual({ branch: 'second' });
  });

  test('does not run if its operation changed in an upgrade', async () => {
    const shop = await shopForTest();
    const card = await shop.call('ontology.correct', rename('Label', 'Name'));
    const changed = new Map(catalog).set('ontology.correct', {
      ...catalog.get('ontology.correct'),
      reversible: false,
    });
    await shop.restart({ catalog: changed });
    expect(await shop.approve(card)).toMatchObject({ status: 'failed', error: { code: 'stale' } });
    expect(shop.events().filter(({ type }) => type === 'catalog.set')).toHaveLength(2);
  });

  test('is hidden from other operators, and from an approver who may not read its source', async () => {
    const shop = await shopForTest({ secondApprover: true });
    const olive = await shop.addUser('olive', ['operator']);
    await shop.run('user.update', { name: 'admin', groups: ['buyers'] });
    await shop.run('source.relabel', { kb: KB, source: 'Items.csv', readers: ['buyers'] });
    const change = {
      kind: 'replace_text',
      type: 'Items',
      property: 'Label',
      find: 'Item 7',
      replacement: 'Seven',
    };
    const card = await shop.call('ontology.correct', { kb: KB, changes: [change] });
    expect(JSON.stringify(card)).toContain('Item 7');
    await expectRefusal(olive.get(card.id), 'not_found');
    expect((await olive.run('approval.list')).actions).toEqual([]);
    expect(JSON.stringify(await shop.approver.run('approval.list'))).not.toContain('Item 7');
    await expectRefusal(shop.approver.approve(card), 'denied', /may not read/);
  });
});

describe('a plan', () => {
  test('is one card at its highest tier, and one undo takes it all back', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    const card = await agent.call(
      'plan.submit',
      viaBranch(rename('Label', 'Name'), rename('Price', 'Cost')),
    );
    expect(card).toMatchObject({
      status: 'awaiting_approval',
      tier: 3,
      commitClass: 'branch_promote',
    });
    expect((await shop.run('branch.list', { kb: KB })).branches).toEqual([]);
    expect((await shop.approve(card)).result.results).toHaveLength(4);
    expect(await shop.properties()).toEqual(['ItemID', 'Name', 'Cost']);

    const [undo, twin] = [
      await agent.call('action.undo', { id: card.id }),
      await shop.call('action.undo', { id: card.id }),
    ];
    await shop.approve(undo);
    expect(await shop.properties()).toEqual(['ItemID', 'Label', 'Price']);
    expect(await agent.get(card.id)).toMatchObject({ status: 'compensated', followedBy: undo.id });
    expect((await shop.approve(twin)).status).toBe('failed');
    await expectRefusal(shop.call('action.undo', { id: undo.id }), 'conflict', /cannot be undone/);
  });

  test('is all or nothing', async () => {
    const shop = await shopForTest();
    const steps = viaBranch(rename('Label', 'Name'), rename('Missing', 'Other')).steps.slice(0, -1);
    expect((await shop.call('plan.submit', { steps })).status).toBe('failed');
    expect((await shop.run('branch.list', { kb: KB })).branches).toEqual([]);
  });

  test('holds only writes to one knowledgebase', async () => {
    const shop = await shopForTest();
    const first = step('branch.create', { kb: KB, name: 'b' });
    for (const second of [
      step('branch.create', { kb: 'other', name: 'b' }),
      step('ontology.get', { kb: KB }),
      step('agent.enable', {}),
      step('plan.submit', { steps: [first] }),
    ]) {
      await expectRefusal(
        shop.call('plan.submit', { steps: [first, second] }),
        'invalid_input',
        /plan/,
      );
    }
  });
});

test("an agent cannot undo another's action, nor an operator an admin's", async () => {
  const shop = await shopForTest();
  const enabled = await shop.approve(await shop.call('agent.enable'));
  await expectRefusal((await shop.agent(KB)).call('action.undo', { id: enabled.id }), 'not_found');
  const olive = await shop.addUser('olive', ['operator', 'approver']);
  await expectRefusal(
    olive.call('action.undo', { id: enabled.id }),
    'denied',
    /agent\.enable needs/,
  );
  await shop.run('action.undo', { id: enabled.id });
  expect((await shop.run('workspace.status')).agentEnabled).toBe(false);
});

test('a dry run of any kind of operation says what would happen, and keeps nothing', async () => {
  const shop = await shopForTest();
  const agent = await shop.agent(KB);
  const before = await shop.mainDigest();
  const dry = (caller, operation, input) => caller.call(operation, input, { dryRun: true });
  expect(await dry(agent, 'plan.submit', viaBranch(rename('Label', 'Name')))).toMatchObject({
    dryRun: true,
    tier: 3,
    result: { verdict: 'needs_approval' },
    manifest: { description: expect.any(String) },
  });
  expect((await dry(agent, 'branch.create', { kb: KB, name: 'b' })).result).toEqual({
    verdict: 'allow',
  });
  expect((await dry(agent, 'ontology.correct', rename('Missing', 'Name'))).status).toBe('failed');
  expect((await dry(agent, 'ontology.query', { kb: KB, type: 'Items' })).result.total).toBe(30);
  await dry(shop, 'user.create', { name: 'una', roles: ['auditor'], passphrase: 'long enough' });
  await dry(shop, 'kb.create', { name: 'other' });
  await dry(shop, 'emergency.stop', {});

  expect(await shop.mainDigest()).toBe(before);
  expect(await shop.run('workspace.status')).toMatchObject({ stopped: false, waiting: 0 });
  expect((await shop.run('user.list')).users).toHaveLength(1);
  expect((await shop.run('kb.list')).kbs).toHaveLength(1);
  expect((await shop.run('branch.list', { kb: KB })).branches).toEqual([]);
});

describe('a pre-approval', () => {
  test("is asked for by the agent, signed by the session's owner, cited and counted", async () => {
    const shop = await shopForTest({ secondApprover: true });
    const agent = await shop.agent(KB);
    const terms = { commitClass: 'correction_apply_active', uses: 2 };
    await agent.run('preapproval.request', terms);
    expect(await shop.run('preapproval.list', { session: agent.id })).toEqual({
      grants: [],
      requests: [terms],
    });
    await expectRefusal(
      shop.approver.call('preapproval.grant', { ...terms, session: agent.id }),
      'denied',
    );
    for (const commitClass of [
      'user_change',
      'action_undo',
      'uncatalogued',
      'source_import_labelled',
    ]) {
      await expectRefusal(
        shop.call('preapproval.grant', { commitClass, session: agent.id }),
        'denied',
        /cannot be/,
      );
    }
    const { grant } = await shop.run('preapproval.grant', { ...terms, session: agent.id });

    const renames = ['ItemID', 'Label', 'Price'].map((name) => rename(name, `${name}2`));
    const actions = await Promise.all(
      renames.map((input) => agent.call('ontology.correct', input)),
    );
    expect(actions.map(({ status }) => status).sort()).toEqual([
      'awaiting_approval',
      'executed',
      'executed',
    ]);
    const ran = actions.find(({ status }) => status === 'executed');
    expect(shop.eventsOf(ran)).toContainEqual(
      expect.objectContaining({ type: 'action.preapproved', grant, digest: ran.digest }),
    );
  });

  test.each([
    ['taint', (shop, agent) => agent.run('ontology.query', { kb: KB, type: 'People' })],
    ['revoking it', (shop, agent, grant) => shop.run('preapproval.revoke', { grant })],
    [
      'an edit in the file',
      async (shop) => {
        shop.kernel.ledger.db.exec(`UPDATE grants SET terms = json_set(terms, '$.uses', 99)`);
        await shop.restart();
      },
    ],
  ])('ends with %s', async (_, end) => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    const { grant } = await shop.run('preapproval.grant', {
      session: agent.id,
      commitClass: 'correction_apply_active',
    });
    expect((await agent.call('ontology.correct', rename('Price', 'Cost'))).status).toBe('executed');
    await end(shop, agent, grant);
    expect((await agent.call('ontology.correct', rename('Label', 'Name'))).status).toBe(
      'awaiting_approval',
    );
  });

  test('is dropped when its session closes, and a session that continues it has none', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    await shop.run('preapproval.grant', {
      session: agent.id,
      commitClass: 'correction_apply_active',
    });
    await shop.call('session.close', { session: agent.id });
    expect((await shop.run('preapproval.list', { session: agent.id })).grants).toEqual([]);
    const next = await shop.agent(KB, { continues: agent.id });
    expect((await next.call('ontology.correct', rename('Label', 'Name'))).status).toBe(
      'awaiting_approval',
    );
  });
});

test("an import card is for its file's reader groups, and a purge finds it even if it was rejected", async () => {
  const shop = await shopForTest({ secondApprover: true });
  await shop.run('user.update', { name: 'admin', groups: ['hr'] });
  const input = { kb: KB, path: shop.file('Pay.csv', 'Grade,Amount\nA,91234'), readers: ['hr'] };
  const shown = async (person, { id }) => JSON.stringify(await person.get(id));
  const rejected = await shop.settled(await shop.call('source.import', input));
  expect(await shown(shop, rejected)).toContain('91234');
  await expectRefusal(shop.approver.approve(rejected), 'denied', /may not read/);
  await shop.call('approval.reject', { id: rejected.id });

  await shop.run('source.import', { kb: KB, path: shop.file('Other.csv', 'X\n1') });
  const imported = await shop.approve(await shop.settled(await shop.call('source.import', input)));
  for (const card of [rejected, imported]) {
    expect(await shown(shop.approver, card)).not.toMatch(/91234|Pay\.csv|Amount/);
  }
  await shop.approve(await shop.call('source.purge', { kb: KB, source: 'Pay.csv' }));
  expect(await shown(shop, rejected)).not.toContain('91234');
});

test('an edit that fails leaves the card as it was', async () => {
  const shop = await shopForTest();
  const card = await shop.call('ontology.correct', rename('Label', 'Name'));
  const edited = await shop.call('action.resubmit', {
    id: card.id,
    input: rename('Lable', 'Name'),
  });
  expect(edited.status).toBe('failed');
  expect((await shop.approve(card)).status).toBe('executed');
});
