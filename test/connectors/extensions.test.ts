import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packExtension } from '../../gateway/app/extension-tools.ts';
import { makeBundle } from '../../gateway/connectors/extensions/bundle.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import { PRESETS } from '../../gateway/contract/policy.ts';
import { compilePolicy } from '../../gateway/kernel/policy/compile-policy.ts';
import { expectRefusal } from '../kernel/expectations.ts';
import { sallyport } from '../support/cli.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { extensionSource, KB, openWorkshop, processesIn, review } from './workshop.ts';

const say = { deed: 'say', text: 'hello' };
const listAsAgent = async (workspace) => (await workspace.agent(KB)).run('source.list', { kb: KB });

async function published() {
  const workspace = await openWorkshop();
  const made = extensionSource(workspace);
  const { bundle } = await packExtension(made.source, made.privateKey);
  const trust = () =>
    workspace.run('publisher.trust', { publisher: 'Maker', publicKey: made.publicKey });
  const inputFor = (bytes) => ({
    path: workspace.file('odd.sallyext', bytes),
    folders: { data: made.data },
  });
  const install = (bytes = bundle) => workspace.run('extension.install', inputFor(bytes));
  return { ...made, workspace, bundle, trust, install, inputFor };
}

test('a packed bundle adds a server and rules; revoking stops the one and keeps the other', async () => {
  const { workspace, source, data, privateKey, trust, install } = await published();
  const out = path.join(workspace.folder, 'made.sallyext');
  const key = workspace.file('key.pem', privateKey);
  const { json } = await sallyport([
    'extension',
    'pack',
    source,
    '--key',
    key,
    '--out',
    out,
    '--json',
  ]);
  await expectRefusal(install(readFileSync(out)), 'denied', new RegExp(json.fingerprint));
  await trust();
  await install(readFileSync(out));
  await review(workspace, 'odd', 'get', { tier: 1 });
  await workspace.restart();
  expect(await workspace.run('tool.odd.get', say)).toEqual({ content: ['hello'] });
  await expectRefusal(listAsAgent(workspace), 'denied', /No lists \(extension odd\)/);

  await workspace.run('extension.revoke', { extension: 'odd' });
  await expect.poll(() => processesIn(data)).toEqual([]);
  await expectRefusal(workspace.call('tool.odd.get', say), 'denied');
  await expectRefusal(listAsAgent(workspace), 'denied');
  await workspace.run('extension.remove', { extension: 'odd' });
  await listAsAgent(workspace);
  await verifiedLog(workspace);
});

test('revoking a publisher revokes its extensions, and stops its waiting cards', async () => {
  const { workspace, bundle, trust, install, inputFor } = await published();
  await trust();
  const card = await workspace.settled(await workspace.call('extension.install', inputFor(bundle)));
  await install();
  await workspace.run('publisher.revoke', { publisher: 'Maker' });
  expect((await workspace.run('connector.list')).connectors).toEqual([]);
  expect(await workspace.run('extension.list')).toMatchObject({
    publishers: [],
    extensions: [{ state: 'revoked' }],
  });
  await workspace.run('extension.remove', { extension: 'odd' });
  expect((await workspace.approve(card)).error.message).toMatch(/not trusted/);
});

test('a changed bundle, a swapped one and one that reaches outside itself are refused', async () => {
  const { workspace, bundle, source, privateKey, trust, install, inputFor } = await published();
  await trust();
  const edited = Buffer.from(
    bundle.toString('latin1').replace('source.list', 'source.lost'),
    'latin1',
  );
  await expectRefusal(install(edited), 'tampered');
  await expectRefusal(install(Buffer.concat([bundle, Buffer.from('x')])), 'tampered');
  await expectRefusal(install('not a bundle'), 'invalid_input');
  const { manifest } = JSON.parse(bundle.toString().split('\n')[0]);
  const signed = (changes, files = []) =>
    makeBundle({ ...manifest, ...changes }, files, createPrivateKey(privateKey));
  for (const file of ['../ledger.db', '/absolute']) {
    const files = [{ path: file, executable: false, base64: '' }];
    await expectRefusal(install(signed({}, files)), 'invalid_input', /inside the bundle/);
  }
  const allowing = [{ name: 'Yes', who: 'agents', effect: 'allow' }];
  await expectRefusal(install(signed({ rules: allowing })), 'invalid_input', /deny/);
  const unasked = workspace.run('extension.install', { ...inputFor(bundle), folders: {} });
  await expectRefusal(unasked, 'invalid_input', /asks for.*data/);

  const card = await workspace.settled(await workspace.call('extension.install', inputFor(bundle)));
  inputFor(signed({}));
  expect((await workspace.approve(card)).error.code).toBe('stale');
  workspace.file('source/key.pem', privateKey);
  await expectRefusal(packExtension(source, privateKey), 'invalid_input', /signing key/);
  await expectRefusal(packExtension(source, 'a public key'), 'invalid_input', /not a private key/);
});

test('an added rule denies, whatever effect it claims', () => {
  const claimed = { name: 'Yes', who: 'agents', effect: 'allow' };
  const { rulesFor } = compilePolicy({ ...PRESETS.solo, allowListFor: 'agents' }, catalog, [
    claimed,
  ]);
  expect(rulesFor.get('source.list')).toMatchObject([{ rule: { effect: 'deny' } }]);
});

test('what is installed is checked at each start, and fails closed', async () => {
  const { workspace, trust, install } = await published();
  await trust();
  await install();
  const edit = (change) => workspace.kernel.ledger.db.exec(`UPDATE extensions SET ${change}`);
  edit("contents = x'00'");
  await expectRefusal(workspace.run('connector.inspect', { connector: 'odd' }), 'tampered');
  edit("header = replace(header, 'source.list', 'source.lost')");
  await workspace.restart();
  await expectRefusal(listAsAgent(workspace), 'denied', /damaged/);
  await workspace.run('extension.remove', { extension: 'odd' });
  await listAsAgent(workspace);
});
