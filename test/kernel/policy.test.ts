import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ADMIN, movableClock, openTestWorkspace } from '../support/workspace.ts';
import { expectRefusal, shopForTest } from './expectations.ts';
import { KB, rename } from './shop.ts';

const BEA = { name: 'bea', roles: ['approver'], passphrase: 'the passphrase of bea' };
const forcedOff = { env: { SALLYPORT_ALLOW_SELF_APPROVAL: 'false' } };

describe('revisions', () => {
  test('each is a card, is logged with its author and hash, and can be undone', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    const rules = [{ name: 'No queries', effect: 'deny', operations: ['ontology.query'] }];
    const card = await shop.call('policy.set', { rules, cardLifetimeDays: 2 });
    expect(card.manifest.preview.diff).toEqual([
      { subject: 'Days until a card expires', before: '7', after: '2' },
      { subject: 'Rule "No queries"', before: null, after: 'Deny: ontology.query, for agents.' },
    ]);
    await shop.approve(card);
    const query = () => agent.call('ontology.query', { kb: KB, type: 'Items' });
    await expectRefusal(query(), 'denied', /"No queries"/);

    const { history } = await shop.run('policy.get');
    expect(history).toMatchObject([{ revision: 2, author: ADMIN.name }, { revision: 1 }]);
    expect(shop.eventsOf(card)).toContainEqual(
      expect.objectContaining({ type: 'policy.set', hash: history[0].hash }),
    );
    expect(shop.events().findLast(({ session }) => session)).toMatchObject({
      rule: 'rule:0',
      policy: history[0].hash,
    });

    await shop.run('action.undo', { id: card.id });
    expect((await query()).status).toBe('executed');
    expect(await shop.run('policy.get')).toMatchObject({
      revision: 3,
      policy: { cardLifetimeDays: 7 },
    });
  });

  test('a rule that names nothing in the catalog is refused', async () => {
    const shop = await shopForTest();
    const rules = [{ name: 'Typo', effect: 'deny', operations: ['ontology.qeury'] }];
    expect((await shop.call('policy.set', { rules })).error.message).toMatch(/no ontology\.qeury/);
  });

  test('a rule whose condition no call can meet is refused', async () => {
    const shop = await shopForTest();
    const when = [{ argument: 'changes.*.kind', is: 'one_of', values: ['merge'] }];
    const rules = [{ name: 'Typo', effect: 'deny', operations: ['ontology.correct'], when }];
    expect((await shop.call('policy.set', { rules })).error.message).toMatch(
      /"merge", which it never is/,
    );
  });

  test('a card that another revision overtook is stale', async () => {
    const shop = await shopForTest();
    const card = await shop.call('policy.set', { legalHold: true });
    await shop.run('policy.set', { idleLockMinutes: 5 });
    expect(await shop.approve(card)).toMatchObject({ status: 'failed', error: { code: 'stale' } });
  });
});

describe('limits', () => {
  test("a rate limit counts all of a person's sessions together, in a sliding window", async () => {
    const clock = movableClock();
    const shop = await shopForTest({ clock });
    await shop.run('policy.set', {
      rules: [{ name: 'Slow', effect: 'limit_rate', calls: 2, perSeconds: 60 }],
    });
    const agents = [await shop.agent(KB), await shop.agent(KB)];
    for (const agent of agents) await agent.call('ontology.get', { kb: KB });
    await expectRefusal(
      agents[0].call('ontology.get', { kb: KB }),
      'rate_limited',
      /2 such calls in 60 s/,
    );
    clock.move(61_000);
    expect((await agents[0].call('ontology.get', { kb: KB })).status).toBe('executed');
  });

  test('a blast-radius limit counts the objects that the preview touches', async () => {
    const shop = await shopForTest();
    await shop.run('policy.set', {
      rules: [{ name: 'Small', effect: 'limit_objects', objects: 5 }],
    });
    const agent = await shop.agent(KB);
    await agent.run('branch.create', { kb: KB, name: 'b' });
    const replace = (find) => ({
      kb: KB,
      branch: 'b',
      changes: [{ kind: 'replace_text', type: 'Items', property: 'Label', find, replacement: 'x' }],
    });
    expect((await agent.call('ontology.correct', replace('Item 30'))).status).toBe('executed');
    await expectRefusal(agent.call('ontology.correct', replace('Item')), 'denied', /touches 29/);
  });

  test('an agent imports only from an intake folder, and no link leads out of it', async () => {
    const shop = await shopForTest();
    const inside = shop.file('intake/New.csv', 'A\n1');
    const link = path.join(path.dirname(inside), 'Link.csv');
    symlinkSync(shop.file('elsewhere/Secret.csv', 'A\n1'), link);
    const agent = await shop.agent(KB);
    const take = (file) => agent.call('source.import', { kb: KB, path: file });
    await expectRefusal(take(inside), 'denied', /intake folder/);
    await shop.run('policy.set', { intakeFolders: [path.dirname(inside)] });
    expect((await agent.settled(await take(inside))).status).toBe('awaiting_approval');
    await expectRefusal(take(link), 'denied');
    await expectRefusal(take(`${path.dirname(inside)}/../elsewhere/Secret.csv`), 'denied');
  });

  test('no path may lie in the workspace or contain it', async () => {
    const shop = await shopForTest();
    const link = path.join(shop.folder, 'link');
    symlinkSync(shop.home, link);
    for (const file of [
      shop.home,
      shop.folder,
      '/',
      path.join(shop.home, 'ledger.db'),
      path.join(link, 'new.csv'),
    ]) {
      await expectRefusal(
        shop.call('source.import', { kb: KB, path: file }),
        'invalid_input',
        /workspace/,
      );
      await expectRefusal(shop.call('audit.export', { path: file }), 'invalid_input', /workspace/);
    }
  });
});

describe('self-approval', () => {
  test("under strict, neither the requester nor the session's owner may approve", async () => {
    const shop = await shopForTest({ preset: 'strict' });
    const agent = await shop.agent(KB);
    const draft = await agent.call('branch.create', { kb: KB, name: 'b' });
    expect(draft).toMatchObject({ status: 'awaiting_approval', tier: 2 });
    for (const card of [draft, await shop.call('ontology.correct', rename('Label', 'Name'))]) {
      await expectRefusal(shop.approve(card), 'self_approval', /policy\.selfApproval/);
      expect(await shop.approver.approve(card)).toMatchObject({
        status: 'executed',
        decidedBy: 'second',
      });
    }
    const grant = { session: agent.id, commitClass: 'branch_create' };
    await expectRefusal(shop.call('preapproval.grant', grant), 'denied', /unavailable/);
  });

  test('at set-up the first admin may enrol one approver alone, and nothing else', async () => {
    const workspace = await openTestWorkspace({ preset: 'strict', secondApprover: false });
    onTestFinished(() => workspace.close());
    expect(await workspace.run('workspace.status')).toMatchObject({
      needsSecondApprover: 'at_setup',
    });
    await expectRefusal(workspace.run('agent.enable'), 'self_approval', /user\.create/);
    await expectRefusal(
      workspace.run('user.create', { ...BEA, roles: ['operator'] }),
      'self_approval',
    );
    const puppet = await workspace.call('user.create', { ...BEA, name: 'puppet' });
    await workspace.run('user.create', BEA);
    await expectRefusal(workspace.approve(puppet), 'self_approval');
    await workspace.call('user.disable', { name: BEA.name });
    await expectRefusal(workspace.approve(puppet), 'self_approval', /recovery code/);
    expect(workspace.events().filter(({ basis }) => basis === 'setup')).toHaveLength(1);
  });

  test('enrolling by recovery code ends set-up too', async () => {
    const workspace = await openTestWorkspace({ preset: 'strict', secondApprover: false });
    onTestFinished(() => workspace.close());
    const { name, passphrase } = BEA;
    await workspace
      .as(workspace.recoveryCode)
      .call('recovery.enrol_approver', { name, passphrase });
    await workspace.call('user.disable', { name });
    await expectRefusal(workspace.run('user.create', { ...BEA, name: 'puppet' }), 'self_approval');
  });

  test('the environment forces it off, and then only the recovery code enrols an approver', async () => {
    const shop = await shopForTest();
    const { roles, ...newcomer } = BEA;
    const enrol = () => shop.as(shop.recoveryCode).call('recovery.enrol_approver', newcomer);
    await expectRefusal(enrol(), 'conflict');
    await shop.restart(forcedOff);
    const card = await shop.call('user.create', { ...newcomer, name: 'cy', roles });
    await expectRefusal(shop.approve(card), 'self_approval', /SALLYPORT_ALLOW_SELF_APPROVAL/);
    await enrol();
    expect((await (await shop.signIn(newcomer)).approve(card)).status).toBe('executed');
  });

  test('the variable never forces it on, and a value that is not understood stops start-up', async () => {
    const workspace = await openTestWorkspace();
    onTestFinished(() => workspace.close());
    const under = async (value) => {
      await workspace.restart({ env: { SALLYPORT_ALLOW_SELF_APPROVAL: value } });
      return (await workspace.run('workspace.status')).selfApproval;
    };
    expect([await under(''), await under(undefined), await under(' FALSE ')]).toEqual([
      true,
      true,
      false,
    ]);
    await expectRefusal(under('flase'), 'invalid_input', /"flase"/);
    await under('');
    expect((await workspace.call('policy.set', { preset: 'strict' })).error.message).toMatch(
      /Add an approver/,
    );
    await workspace.run('user.create', BEA);
    await workspace.run('policy.set', { preset: 'strict' });
    expect(await under('true')).toBe(false);
  });
});
