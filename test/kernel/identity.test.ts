import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { catalog } from '../../gateway/contract/catalog.ts';
import { scope } from '../../gateway/contract/roles.ts';
import { ADMIN, movableClock, openTestWorkspace } from '../support/workspace.ts';
import { verify, withExports } from '../evidence/busy-shop.ts';
import { expectRefusal, shopForTest } from './expectations.ts';
import { KB, rename } from './shop.ts';

async function emptyWorkspace(options) {
  const workspace = await openTestWorkspace(options);
  onTestFinished(() => workspace.close());
  return workspace;
}

describe('signing in', () => {
  test('a wrong name and a wrong passphrase get the same answer, and both are logged', async () => {
    const { gateway, events } = await emptyWorkspace();
    const wrong = /^Wrong name or passphrase\.$/;
    await expectRefusal(gateway.login({ ...ADMIN, passphrase: 'no' }), 'unauthenticated', wrong);
    await expectRefusal(gateway.login({ ...ADMIN, name: 'nobody' }), 'unauthenticated', wrong);
    await expectRefusal(gateway.login({ name: 1 }), 'invalid_input');
    expect(events().filter(({ type }) => type === 'user.sign_in_refused')).toHaveLength(2);
  });

  test('guesses are throttled, also when sent together and across a restart', async () => {
    const clock = movableClock();
    const workspace = await emptyWorkspace({ clock });
    const guesses = Array.from({ length: 9 }, (_, n) =>
      workspace.gateway.login({ ...ADMIN, passphrase: `guess ${n}` }).catch(({ code }) => code),
    );
    const codes = await Promise.all(guesses);
    expect(codes).toEqual([...Array(5).fill('unauthenticated'), ...Array(4).fill('rate_limited')]);
    await workspace.restart({ signIn: false });
    await expectRefusal(workspace.gateway.login(ADMIN), 'rate_limited', /Wait \d s/);
    clock.move(6000);
    await expect(workspace.gateway.login(ADMIN)).resolves.toHaveProperty('token');
  });

  test('a name in another case, and a passphrase in another Unicode form, are the same', async () => {
    const workspace = await emptyWorkspace();
    const passphrase = 'crème brûlée';
    await workspace.run('user.create', { name: 'Zoë', roles: ['auditor'], passphrase });
    const zoe = await workspace.signIn({ name: 'ZOË', passphrase: passphrase.normalize('NFD') });
    expect(await zoe.run('user.current')).toMatchObject({ name: 'Zoë', roles: ['auditor'] });
    for (const name of ['zoë', 'system:fde:ses_1']) {
      const made = await workspace.call('user.create', { name, roles: ['auditor'], passphrase });
      expect(made.status).toBe('failed');
    }
  });

  test('changing a passphrase keeps the signing key and ends other sign-ins', async () => {
    const workspace = await emptyWorkspace();
    const other = await workspace.signIn(ADMIN);
    const change = (current) =>
      workspace.call('user.change_passphrase', { current, passphrase: 'a new passphrase' });
    await expectRefusal(change('not the current one'), 'unauthenticated');
    await change(ADMIN.passphrase);
    await expectRefusal(other.call('user.current'), 'unauthenticated');
    await expectRefusal(workspace.gateway.login(ADMIN), 'unauthenticated');
    const again = await workspace.signIn({ ...ADMIN, passphrase: 'a new passphrase' });
    expect(await again.approve(await again.call('agent.enable'))).toMatchObject({
      status: 'executed',
    });
    expect(workspace.events().filter(({ type }) => type === 'user.set')).toHaveLength(1);
  });

  test('replacing a provisional passphrase leaves nothing to the person who set it', async () => {
    const shop = withExports(await shopForTest({ preset: 'strict' }));
    const bram = await shop.addUser('Bram', ['approver']);
    const impostor = await shop.signIn({ name: 'Bram', passphrase: bram.passphrase });
    const planted = await shop.agent(KB, {}, impostor);
    const agent = await shop.agent(KB);
    const approveOne = async (name) =>
      bram.approve(await agent.settled(await agent.call('branch.create', { kb: KB, name })));
    const early = await approveOne('early');
    expect((await bram.run('user.current')).provisional).toBe(true);

    const change = (passphrase) =>
      bram.call('user.change_passphrase', { current: bram.passphrase, passphrase });
    await expectRefusal(change(bram.passphrase), 'invalid_input');
    await change('only Bram knows this');
    expect((await bram.run('user.current')).provisional).toBe(false);
    await expectRefusal(impostor.call('user.current'), 'unauthenticated');
    await expectRefusal(planted.call('session.current'), 'unauthenticated');
    expect([early.status, (await approveOne('late')).status]).toEqual(['executed', 'executed']);
    const [first, second] = shop
      .events()
      .filter(({ type }) => type === 'user.set')
      .slice(-2);
    expect(second.publicKey).not.toBe(first.publicKey);

    const { seq } = shop.eventsOf(early).find(({ type }) => type === 'action.approved');
    for (const file of [await shop.exportLog(), JSON.stringify(await shop.exportRegister(agent))]) {
      const { verified, notes } = await verify(file, await shop.trust());
      expect(verified).toBe(true);
      expect(notes).toContainEqual(
        expect.stringContaining(`Event ${seq}: Bram signed 1 approval with`),
      );
    }
  });

  test.each([false, true])(
    'with a second user (%s), a recovered passphrase is provisional',
    async (secondApprover) => {
      const workspace = await emptyWorkspace({ secondApprover });
      const recovered = { ...ADMIN, passphrase: 'set with the code' };
      await workspace.as(workspace.recoveryCode).call('recovery.reset_passphrase', recovered);
      const admin = await workspace.signIn(recovered);
      expect((await admin.run('user.current')).provisional).toBe(secondApprover);
    },
  );

  test('guesses over HTTP do not keep a person out of the window', async () => {
    const { gateway } = await emptyWorkspace();
    for (let n = 0; n < 5; n += 1)
      await gateway.login({ ...ADMIN, passphrase: 'no' }, 'http').catch(() => {});
    await expectRefusal(gateway.login(ADMIN, 'http'), 'rate_limited');
    await expect(gateway.login(ADMIN)).resolves.toHaveProperty('token');
  });

  test('a token ends at sign-out', async () => {
    const workspace = await emptyWorkspace();
    await workspace.call('user.sign_out');
    await expectRefusal(workspace.call('user.current'), 'unauthenticated');
  });
});

describe('the recovery code', () => {
  test('resets a passphrase once, as copied from paper, and does nothing else', async () => {
    const workspace = await emptyWorkspace();
    await workspace.restart({ signIn: false });
    const recovery = workspace.as(workspace.recoveryCode.toLowerCase().replaceAll('-', ' '));
    const reset = { name: ADMIN.name, passphrase: 'a recovered passphrase' };
    await expectRefusal(recovery.call('user.list'), 'denied');
    const { result } = await recovery.call('recovery.reset_passphrase', reset);
    await expectRefusal(recovery.call('recovery.reset_passphrase', reset), 'unauthenticated');
    const admin = await workspace.signIn(reset);
    await expectRefusal(admin.call('recovery.reset_passphrase', reset), 'denied');
    expect(await admin.approve(await admin.call('agent.enable'))).toMatchObject({
      status: 'executed',
    });
    const next = await workspace.as(result.recoveryCode).call('recovery.reset_passphrase', reset);
    expect(next.status).toBe('executed');
  });
});

describe('users', () => {
  test('roles decide what a person may do, from the moment that they change', async () => {
    const shop = await shopForTest();
    const olive = await shop.addUser('olive', ['operator']);
    const card = await olive.call('ontology.correct', rename('Label', 'Name'));
    await expectRefusal(olive.approve(card), 'denied', /needs one of the roles/);
    await expectRefusal(olive.call('agent.enable'), 'denied');
    const agent = await shop.agent(KB, {}, olive);
    await shop.run('user.update', { name: 'olive', roles: ['auditor'] });
    await expectRefusal(agent.call('branch.create', { kb: KB, name: 'b' }), 'denied', /roles/);
    await expectRefusal(shop.approve(card), 'denied', /may no longer run/);
    await expectRefusal(olive.call('session.open', { kb: KB, scopes: ['draft'] }), 'denied');
    expect((await olive.run('session.open', { kb: KB })).scopes).toEqual(['read']);
  });

  test('disabling is at once, and ends sign-ins and keys; enabling needs a card', async () => {
    const shop = await shopForTest();
    const olive = await shop.addUser('olive', ['operator']);
    const agent = await shop.agent(KB, {}, olive);
    expect(await shop.call('user.disable', { name: 'olive' })).toMatchObject({
      status: 'executed',
    });
    await expectRefusal(olive.call('user.current'), 'unauthenticated');
    await expectRefusal(agent.call('ontology.get', { kb: KB }), 'unauthenticated');
    const credentials = { name: olive.name, passphrase: olive.passphrase };
    await expectRefusal(shop.gateway.login(credentials), 'unauthenticated', /disabled/);
    await shop.approve(await shop.call('user.update', { name: 'olive', disabled: false }));
    await expect(shop.gateway.login(credentials)).resolves.toHaveProperty('token');
    await expectRefusal(agent.call('ontology.get', { kb: KB }), 'unauthenticated');
  });

  test('the last admin cannot be disabled or demoted', async () => {
    const workspace = await emptyWorkspace();
    await expectRefusal(
      workspace.call('user.disable', { name: ADMIN.name }),
      'conflict',
      /only admin/,
    );
    const demoted = await workspace.call('user.update', { name: ADMIN.name, roles: ['auditor'] });
    expect(demoted).toMatchObject({ status: 'failed', error: { code: 'conflict' } });
  });
});

describe('session keys', () => {
  test('a key has its scopes, on its knowledgebase, and sees only its own actions', async () => {
    const shop = await shopForTest();
    await shop.run('kb.create', { name: 'other' });
    const reader = await shop.agent(KB, { scopes: ['read'] });
    const drafter = await shop.agent(KB);
    await expectRefusal(
      reader.call('branch.create', { kb: KB, name: 'b' }),
      'denied',
      /draft scope/,
    );
    await expectRefusal(reader.call('ontology.get', { kb: 'other' }), 'denied', /only for "shop"/);
    await expectRefusal(shop.call('session.open', { kb: KB, scopes: ['commit'] }), 'invalid_input');
    await expectRefusal(shop.call('session.open', { kb: 'missing' }), 'not_found');
    const card = await drafter.call('ontology.correct', rename('Label', 'Name'));
    await expectRefusal(reader.get(card.id), 'not_found');
    await expectRefusal(
      shop.gateway.subscribe(reader.key, () => {}),
      'denied',
    );
  });

  test('a key lives 28,800 s, checked on use, and the sweep closes its session', async () => {
    const clock = movableClock();
    const shop = await shopForTest({ clock });
    const agent = await shop.agent(KB);
    clock.move(28_790_000);
    expect((await agent.call('ontology.get', { kb: KB })).status).toBe('executed');
    clock.move(10_000);
    await expectRefusal(agent.call('ontology.get', { kb: KB }), 'unauthenticated');
    await shop.kernel.sweep();
    expect(shop.events().findLast(({ session }) => session === agent.id)).toMatchObject({
      type: 'session.closed',
      cause: 'expired',
    });
  });

  test('closing revokes the key, logs its later calls, and leaves its cards', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    const card = await agent.call('ontology.correct', rename('Label', 'Name'));
    await shop.call('session.close', { session: agent.id });
    await expectRefusal(agent.call('ontology.get', { kb: KB }), 'unauthenticated');
    expect(shop.events().findLast(({ type }) => type === 'call')).toMatchObject({
      session: agent.id,
      verdict: 'deny',
    });
    expect(await shop.approve(card)).toMatchObject({ status: 'executed' });
  });

  test('before the first sign-in, a key that outlived a restart gets nothing', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB);
    await shop.restart({ signIn: false });
    await expectRefusal(agent.call('ontology.get', { kb: KB }), 'workspace_locked', /signs in/);
    await shop.gateway.login(ADMIN);
    expect((await agent.call('ontology.get', { kb: KB })).status).toBe('executed');
  });

  test('no key reaches secrets, approvals, users, policy, trust or exports', async () => {
    const shop = await shopForTest();
    const agent = await shop.agent(KB, { scopes: scope.options });
    const guarded =
      /^(approval|user|recovery|policy|trust|keys?|audit|register|evidence|emergency|model|agent|workspace|value|drawer|clock)\.|\.export|^session\.(open|close|list)|^preapproval\.(grant|revoke)|^action\.(settle|resubmit)/;
    const forPeople = [...catalog]
      .filter(([, operation]) => !operation.scope)
      .map(([name]) => name);
    const sensitive = [...catalog]
      .filter(
        ([name, { secrets, administration, kind }]) =>
          guarded.test(name) || secrets || administration || kind === 'act',
      )
      .map(([name]) => name);
    expect(sensitive.length).toBeGreaterThan(30);
    expect(forPeople).toEqual(expect.arrayContaining(sensitive));
    for (const operation of forPeople) {
      await expectRefusal(agent.call(operation, { kb: KB }), 'denied');
      await expectRefusal(
        agent.call('plan.submit', { steps: [{ operation, input: {} }] }),
        'denied',
      );
    }
  });
});

test('no passphrase, key, token or recovery code is ever stored or shown', async () => {
  const shop = await shopForTest();
  const passphrase = 'a passphrase that must not be kept';
  const card = await shop.call(
    'user.create',
    { name: 'una', roles: ['auditor'], passphrase },
    { idempotencyKey: 'k' },
  );
  await shop.call('user.creat', { passphrase }).catch(() => {});
  const { result } = await shop.call('session.open', { kb: KB }, { idempotencyKey: 'open' });
  const repeated = await shop.call('session.open', { kb: KB }, { idempotencyKey: 'open' });
  expect(repeated.result).toBeUndefined();
  expect(card.manifest.call.input.passphrase).toMatch(/^vault:/);

  await shop.gateway.close();
  const files = readdirSync(shop.home).filter((name) => name.startsWith('ledger.db'));
  const stored = files.map((name) => readFileSync(path.join(shop.home, name), 'latin1')).join('');
  expect(stored).toContain('una');
  for (const secret of [passphrase, ADMIN.passphrase, result.key, shop.token, shop.recoveryCode]) {
    expect(stored).not.toContain(secret);
  }
  await shop.open();
  await shop.approve(card);
  await expect(shop.gateway.login({ name: 'una', passphrase })).resolves.toHaveProperty('token');
  const sealed = shop.kernel.ledger.db.prepare(
    'SELECT count(*) FROM vault WHERE action IS NOT NULL',
  );
  expect(sealed.pluck().get()).toBe(0);
});
