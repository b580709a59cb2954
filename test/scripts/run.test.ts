import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { exclusively, OUT, ROOT } from '../../scripts/setup/checkout.js';
import { startServe, workspaceForCli } from '../support/cli.ts';

const NPM_RUN = ['run', '-s', '--prefix', ROOT, 'sallyport', '--'];

test('through npm, paths are relative to the user, and stdout, status and signals pass', async () => {
  const workspace = await workspaceForCli();
  onTestFinished(() => workspace.close());
  // A user called demo must not set off the starter model's download.
  const options = { cwd: workspace.folder, env: { ...process.env, SALLYPORT_CACHE: 'cache' } };
  const signIn = ['--home', 'home', '--passphrase-file', 'files/passphrase', '--user'];
  const call = (user) =>
    promisify(execFile)('npm', [...NPM_RUN, ...signIn, user, 'call', 'kb.list', '--json'], options);

  const [known, unknown] = await Promise.all([call('admin'), call('demo').catch((error) => error)]);
  expect(JSON.parse(known.stdout).status).toBe('executed');
  expect(unknown.code).toBe(1);
  expect(unknown.stderr).not.toContain('Downloading');

  const server = await startServe(['npm', ...NPM_RUN, 'serve', ...signIn, 'admin'], options);
  expect(await server.stop('SIGTERM')).toBe(0);
  expect(() => process.kill(server.pid, 0)).toThrow(/ESRCH/);
});

test('work of one name takes turns, and a dead holder hinders nobody', async () => {
  const name = `test-${process.pid}`;
  fs.writeFileSync(path.join(OUT, `.${name}.lock`), String(spawnSync('true').pid));
  const steps = [];
  async function work() {
    steps.push('in');
    await sleep(150);
    steps.push('out');
  }
  await Promise.all([exclusively(name, work), exclusively(name, work)]);
  expect(steps).toEqual(['in', 'out', 'in', 'out']);
});
