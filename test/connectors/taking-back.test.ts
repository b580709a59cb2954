import path from 'node:path';
import { expect, test } from 'vitest';
import { restoreWorkspace } from '../../gateway/app/workspace.ts';
import { expectRefusal } from '../kernel/expectations.ts';
import { DISKS } from '../support/disks.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { ADMIN } from '../support/workspace.ts';
import {
  addUnruly,
  installFolder,
  KB,
  openWorkshop,
  review,
  sourceFromManual,
} from './workshop.ts';

const say = { deed: 'say', text: 'hello' };

async function standing(workspace) {
  const { connectors } = await workspace.run('connector.list');
  const { publishers, extensions } = await workspace.run('extension.list');
  return {
    tools: Object.fromEntries(
      connectors.map(({ name, tools }) => [name, tools.map(({ definition }) => definition.name)]),
    ),
    publishers: publishers.map(({ name }) => name),
    extensions: Object.fromEntries(extensions.map(({ name, state }) => [name, state])),
  };
}

async function furnished() {
  const workspace = await openWorkshop();
  const odd = await addUnruly(workspace, { get: { tier: 1 }, put: { tier: 2 } });
  await installFolder(workspace, sourceFromManual(workspace), { kbs: [KB] });
  return { workspace, odd };
}

test('a restore revives nothing that was revoked or tightened, and keeps the rest', async () => {
  const { workspace } = await furnished();
  const rules = [{ name: 'No lists', effect: 'deny', operations: ['source.list'] }];
  const manifest = JSON.stringify({ name: 'kept', version: '1', description: '', rules });
  await installFolder(workspace, path.dirname(workspace.file('kept/extension.json', manifest)));
  await workspace.run('connector.add', { connector: 'gone', command: ['node'] });
  const backup = await workspace.run('workspace.backup', { path: `${workspace.folder}/backup` });
  await workspace.run('connector.remove', { connector: 'gone' });
  await workspace.run('publisher.revoke', { publisher: 'Maker of glossary' });
  await review(workspace, 'odd', 'put', { tier: 3 });

  // The second time, what was revoked is known only from the first restore.
  for (let round = 0; round < 2; round += 1) {
    await workspace.gateway.close();
    await restoreWorkspace(workspace.home, backup.path, ADMIN, workspace.options);
    await workspace.open();
    await workspace.run('emergency.lift');
    expect(await standing(workspace)).toEqual({
      tools: { odd: ['get'] },
      publishers: ['Maker of kept'],
      extensions: { glossary: 'revoked', kept: 'installed' },
    });
  }
  expect(await workspace.run('tool.odd.get', say)).toEqual({ content: ['hello'] });
  await expectRefusal(workspace.call('tool.odd.put', say), 'denied', /no operation/);
});

test('on a full disk each revocation acts at once, and is recorded when there is room', async () => {
  const { workspace, odd } = await furnished();
  const mend = DISKS.full(workspace.kernel.ledger.db);
  const unrecorded = (...call) => expectRefusal(workspace.call(...call), 'ledger_unavailable');
  await unrecorded('connector.withdraw', { connector: 'odd', tool: 'put' });
  expect((await standing(workspace)).tools).toEqual({ glossary: [], odd: ['get'] });
  expect(odd.processes()).not.toEqual([]);
  await unrecorded('connector.remove', { connector: 'odd' });
  await expect.poll(odd.processes).toEqual([]);
  await unrecorded('extension.revoke', { extension: 'glossary' });
  expect((await workspace.run('assistant.list', { kb: KB })).fromExtensions).toEqual([]);
  await unrecorded('publisher.revoke', { publisher: 'Maker of glossary' });
  const nothing = { tools: {}, publishers: [], extensions: { glossary: 'revoked' } };
  expect(await standing(workspace)).toEqual(nothing);

  mend();
  await workspace.restart();
  expect(await standing(workspace)).toEqual(nothing);
  const types = workspace.events().map(({ type }) => type);
  expect(types.filter((type) => /\.(withdrawn|removed|revoked)$/.test(type))).toEqual([
    'tool.withdrawn',
    'connector.removed',
    'connector.removed',
    'extension.revoked',
    'publisher.revoked',
  ]);
  await verifiedLog(workspace);
});

test('a read that cannot be recorded is not sent', async () => {
  const workspace = await openWorkshop();
  const odd = await addUnruly(workspace, { get: { tier: 1 } });
  const mend = DISKS.full(workspace.kernel.ledger.db);
  await expectRefusal(workspace.call('tool.odd.get', say), 'ledger_unavailable');
  mend();
  await workspace.run('tool.odd.get', { deed: 'say', text: 'later' });
  expect(odd.calls().map((call) => call.arguments.text)).toEqual(['later']);
});

test('a rule that names a removed tool blocks nothing, and applies when the tool is back', async () => {
  const workspace = await openWorkshop();
  await addUnruly(workspace, { get: { tier: 1 } });
  const when = [{ argument: 'deed', is: 'one_of', values: ['say'] }];
  const old = [
    { name: 'Tool', effect: 'deny', operations: ['tool.odd.get'], when },
    { name: 'System', effect: 'limit_objects', objects: 1, systems: ['odd'] },
  ];
  await workspace.run('policy.set', { rules: old });
  await workspace.run('connector.remove', { connector: 'odd' });

  expect(await workspace.run('policy.check')).toMatchObject({ result: 'holds' });
  const added = { name: 'New', effect: 'deny', operations: ['source.list'] };
  const card = await workspace.settled(
    await workspace.call('policy.set', { rules: [...old, added] }),
  );
  expect(card.manifest.preview.detail.review.check.result).toBe('holds');
  expect((await workspace.approve(card)).status).toBe('executed');
  const misspelt = [...old, { ...added, operations: ['tool.odd.got'] }];
  await expectRefusal(
    workspace.run('policy.set', { rules: misspelt }),
    'invalid_input',
    /odd\.got/,
  );

  await addUnruly(workspace, { get: { tier: 1 } });
  await expectRefusal((await workspace.agent(KB)).call('tool.odd.get', say), 'denied', /"Tool"/);
});
