import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliAs, sallyport, sallyportAtTerminal, workspaceForCli } from '../support/cli.ts';

function scratch() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const home = path.join(folder, 'home');
  function person(name) {
    const file = path.join(folder, name);
    fs.writeFileSync(file, `known to ${name}\n`);
    return { file, ...cliAs(home, name, file) };
  }
  const ada = person('Ada');
  const init = (...flags) =>
    sallyport(['init', '--admin', 'Ada', '--home', home, '--passphrase-file', ada.file, ...flags]);
  return { home, ada, ben: person('Ben'), init };
}

test('init prints the recovery code and the fingerprint, and never overwrites', async () => {
  const { init, ada } = scratch();
  const first = await init();
  expect(first).toMatchObject({ status: 0, stderr: '' });
  expect(first.stdout).toMatch(/Recovery code: \S{20}[^]*Fingerprint: +\S{8}/);
  expect(await init('--json')).toMatchObject({ status: 1, json: { error: { code: 'conflict' } } });
  expect((await ada.call('agent.enable', {}, '--yes')).json.status).toBe('executed');
});

test('strict with a second approver: --yes leaves the card for that person', async () => {
  const { init, ada, ben } = scratch();
  await init('--preset', 'strict', '--approver', 'Ben', '--approver-passphrase-file', ben.file);
  const { status, json, stderr } = await ada.call('agent.enable', {}, '--yes');
  expect({ status, action: json.status }).toEqual({ status: 0, action: 'awaiting_approval' });
  expect(stderr).toContain('Not approved');
  const approved = await ben.call('approval.approve', { id: json.id, digest: json.digest });
  expect(approved.json).toMatchObject({ status: 'executed', decidedBy: 'Ben' });
});

test('strict with no terminal says how to enrol the second approver, and that works', async () => {
  const { init, ada } = scratch();
  expect(await init('--preset', 'strict', '--json')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('user.create'),
  });
  const input = { name: 'Ben', roles: ['approver'], passphrase: 'known to Ben' };
  expect((await ada.call('user.create', input, '--yes')).json.status).toBe('executed');
});

test('strict at a terminal has the second person type their own passphrase', async () => {
  const { home, ada, ben } = scratch();
  const args = ['init', '--admin', 'Ada', '--preset', 'strict', '--home', home];
  const mistyped = await sallyportAtTerminal(args, [
    ['passphrase for Ada', 'known to Ada'],
    ['again', 'known to Adam'],
  ]);
  expect(mistyped).toMatchObject({ status: 2, screen: expect.stringContaining('The two differ') });

  const { status } = await sallyportAtTerminal(
    [...args, '--passphrase-file', ada.file],
    [
      ['Their name', 'Ben'],
      ['passphrase for Ben', 'known to Ben'],
      ['again', 'known to Ben'],
    ],
  );
  expect(status).toBe(0);
  expect((await ben.call('user.current')).json.result.roles).toContain('approver');
});

test('recover sets a new passphrase, and spends the code', async () => {
  const workspace = await workspaceForCli();
  onTestFinished(() => workspace.close());
  const { home, file, recoveryCode } = workspace;
  const fresh = file('fresh', 'a fresh passphrase\n');
  const files = ['--code-file', file('code', `${recoveryCode}\r\n`), '--passphrase-file', fresh];
  const recover = () =>
    sallyport(['recover', 'passphrase', 'admin', '--home', home, '--json', ...files]);

  const { status, json } = await recover();
  expect(status).toBe(0);
  expect(json.recoveryCode).toHaveLength(recoveryCode.length);
  expect((await workspace.call('user.current')).status).toBe(1);
  expect((await cliAs(home, 'admin', fresh).call('user.current')).status).toBe(0);
  expect(await recover()).toMatchObject({
    status: 1,
    json: { error: { code: 'unauthenticated' } },
  });
});

test('restore puts a backup in place, stopped until the stop is lifted', async () => {
  const workspace = await workspaceForCli();
  onTestFinished(() => workspace.close());
  const backup = path.join(workspace.folder, 'backup');
  await workspace.call('workspace.backup', { path: backup });
  await workspace.call('agent.enable', {}, '--yes');

  expect((await workspace.cli(['restore', 'backup'], { cwd: workspace.folder })).status).toBe(0);
  const { json } = await workspace.call('workspace.status');
  expect(json.result).toMatchObject({ stopped: true, agentEnabled: false });
  expect((await workspace.call('emergency.lift', {}, '--yes')).json.status).toBe('executed');
});
