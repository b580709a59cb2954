import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';

const home = mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
afterAll(() => rmSync(home, { recursive: true }));

const GPUS = [
  'nvidia0',
  'nvidiactl',
  'nvidia-uvm',
  'nvidia-modeset',
  'dri/renderD128',
  'kfd',
  'dxg',
];
const OTHERS = ['sda', 'video0', 'input/event0'];
/** A private /dev, in which each of those names is the null device. */
const MACHINE = [
  ...['--unshare-user', '--dev-bind', '/', '/', '--dev', '/dev'],
  ...[...GPUS, ...OTHERS].flatMap((name) => ['--dev-bind', '/dev/null', `/dev/${name}`]),
];
const canNest =
  spawnSync('bwrap', [...MACHINE, 'bwrap', '--unshare-all', '--bind', '/', '/', 'true']).status ===
  0;

test.runIf(canNest)('the sandbox lets the model process open GPUs, and no other device', () => {
  const tryEach = `console.log(JSON.stringify(${JSON.stringify([...GPUS, ...OTHERS])}.filter((name) => {
    try { return fs.openSync('/dev/' + name, 'r+'); } catch { return false; }
  })))`;
  const launch = { home, node: process.execPath, entry: import.meta.filename };
  const sandbox = path.join(import.meta.dirname, '../../gateway/drawer/sandbox.ts');
  const inSandbox = `
    const { sandboxArguments } = await import(${JSON.stringify(sandbox)});
    const upToNode = sandboxArguments(${JSON.stringify(launch)}, { readable: [], writable: [] });
    const args = [...upToNode, '-e', ${JSON.stringify(tryEach)}];
    (await import('node:child_process')).execFileSync('bwrap', args, { stdio: 'inherit' });`;
  const { stdout, stderr } = spawnSync('bwrap', [...MACHINE, process.execPath, '-e', inSandbox], {
    encoding: 'utf8',
  });
  expect(stdout.trim(), stderr).toBe(JSON.stringify(GPUS));
});
