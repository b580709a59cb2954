import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { restoreWorkspace } from '../../gateway/app/workspace.ts';
import { expectRefusal, shopForTest } from '../kernel/expectations.ts';
import { KB, rename } from '../kernel/shop.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { ADMIN, APPROVER } from '../support/workspace.ts';

async function backedUp(shop) {
  return (await shop.run('workspace.backup', { path: path.join(shop.folder, 'backup') })).path;
}

test('a restore keeps the replaced log, forks openly, and starts stopped with nothing left to run', async () => {
  const shop = await shopForTest();
  const agent = await shop.agent(KB);
  const card = await agent.call('ontology.correct', rename('Label', 'Name'));
  const backup = await backedUp(shop);
  await shop.approve(card);
  await expectRefusal(restoreWorkspace(shop.home, backup, ADMIN), 'workspace_locked');
  const head = shop.kernel.log.head();
  await shop.gateway.close();

  const { replaced } = await restoreWorkspace(shop.home, backup, ADMIN, shop.options);
  expect(readdirSync(replaced).sort()).toEqual(['knowledge', 'ledger.db']);
  await shop.open();
  expect(await shop.properties()).toEqual(['ItemID', 'Label', 'Price']);
  expect(await shop.run('workspace.status')).toMatchObject({
    stopped: true,
    waiting: 0,
    inManualReview: 1,
  });
  await expectRefusal(agent.call('ontology.get', { kb: KB }), 'unauthenticated');
  expect(shop.events().filter(({ type }) => type === 'epoch.opened')).toMatchObject([
    { epoch: 1, replaced: head },
  ]);
  await shop.run('emergency.lift');
  await shop.run('ontology.correct', rename('Label', 'Title'));
  await expect(verifiedLog(shop)).rejects.toThrow(/restored.*accept the fork/);
});

test('a backup taken among writes holds the knowledgebase as its log says it is', async () => {
  const shop = await shopForTest();
  await shop.run('branch.create', { kb: KB, name: 'b' });
  let isDone = false;
  async function write() {
    for (let turn = 0; !isDone; turn += 1) {
      const changes = [{ kind: 'describe_type', type: 'Items', description: `${Math.random()}` }];
      await shop.run('ontology.correct', { kb: KB, branch: 'b', changes });
    }
  }
  const writers = [write(), write(), write()];
  const backup = await backedUp(shop).finally(() => (isDone = true));
  await Promise.all(writers);
  await shop.gateway.close();
  await restoreWorkspace(shop.home, backup, ADMIN, shop.options);
  await shop.open();
  const { actions } = await shop.run('action.list', { statuses: ['executed'], limit: 1000 });
  const { changes } = await shop.run('branch.diff', { kb: KB, branch: 'b' });
  expect(changes).toHaveLength(
    actions.filter(({ operation }) => operation === 'ontology.correct').length,
  );
});

test('a restore that is refused says why, and leaves the workspace as it was', async () => {
  const [shop, other] = [await shopForTest({ secondApprover: true }), await shopForTest()];
  const backup = await backedUp(shop);
  await expectRefusal(backedUp(shop), 'conflict', /not empty/);
  await shop.run('ontology.correct', rename('Label', 'Name'));
  await shop.gateway.close();
  const restore = (from, credentials = ADMIN) =>
    restoreWorkspace(shop.home, from, credentials, shop.options);
  await expectRefusal(restore(backup, { ...ADMIN, passphrase: 'wrong' }), 'unauthenticated');
  await expectRefusal(restore(backup, APPROVER), 'denied', /admin/);
  await expectRefusal(restore(await backedUp(other)), 'conflict', /another workspace/);
  await expectRefusal(
    restore(path.join(shop.folder, 'files')),
    'unreadable_file',
    /not a whole backup/,
  );
  appendFileSync(path.join(backup, 'ledger.db'), 'x');
  await expectRefusal(restore(backup), 'unreadable_file', /ledger\.db has changed/);
  await shop.open();
  expect(await shop.properties()).toContain('Name');
  expect((await shop.run('workspace.status')).stopped).toBe(false);
});

test('a restore onto a new machine works, and one cut short is finished at the next start', async () => {
  const shop = await shopForTest();
  const backup = await backedUp(shop);
  await shop.run('ontology.correct', rename('Label', 'Name'));
  await shop.gateway.close();
  const fresh = path.join(shop.folder, 'fresh');
  expect(await restoreWorkspace(fresh, backup, ADMIN, shop.options)).toEqual({
    replaced: undefined,
  });

  // As a crash would leave it: the old knowledgebases moved away, and nothing moved in yet.
  const [staged, kept] = [
    path.join(shop.home, 'restoring'),
    path.join(shop.home, 'replaced', 'old'),
  ];
  cpSync(fresh, staged, { recursive: true });
  writeFileSync(path.join(staged, 'ready'), 'old');
  mkdirSync(kept, { recursive: true });
  renameSync(path.join(shop.home, 'knowledge'), path.join(kept, 'knowledge'));
  await shop.open();
  expect(await shop.properties()).toContain('Label');
  expect([existsSync(staged), existsSync(path.join(kept, 'ledger.db'))]).toEqual([false, true]);
});

test('an old backup gives nobody back the power to act alone', async () => {
  const shop = await shopForTest({ secondApprover: true });
  const mallory = await shop.addUser('mal', ['admin']);
  const purge = await shop.call('source.purge', { kb: KB, source: 'People.csv' });
  const backup = await backedUp(shop);
  await shop.run('policy.set', { preset: 'strict' });
  await shop.call('user.disable', { name: mallory.name });
  await shop.gateway.close();

  const disabled = { name: mallory.name, passphrase: mallory.passphrase };
  await expectRefusal(restoreWorkspace(shop.home, backup, disabled, shop.options), 'denied');
  await restoreWorkspace(shop.home, backup, ADMIN, shop.options);
  await shop.open();
  await expectRefusal(shop.gateway.login(disabled), 'unauthenticated', /disabled/);
  await expectRefusal(shop.approve(await shop.call('emergency.lift')), 'self_approval');
  const settle = (outcome) => shop.call('action.settle', { id: purge.id, outcome, note: 'Seen.' });
  await expectRefusal(settle('executed'), 'conflict', /no effect/);
  expect((await settle('failed')).status).toBe('failed');
  await verifiedLog(shop, { acceptForks: true });
});
