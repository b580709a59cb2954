import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ensureBuilt } from '../build/ensure-built.ts';
import { handOver } from './child.js';
import { ensureElectron } from './electron-runtime.ts';
import { ensureStarterModel } from './starter-model.ts';
import { ensureSystemPackages } from './system-packages.ts';

/** Sets everything up and hands over to a Node script. On Linux its windows stay off the screen. */
export async function runWithWindowAndModel(nodeArgs: string[]): Promise<never> {
  await ensureSystemPackages(ensureElectron(), { forTests: true });
  await ensureStarterModel();
  await ensureBuilt();

  const { ELECTRON_RUN_AS_NODE, WAYLAND_DISPLAY, ...env } = process.env;
  if (process.platform === 'linux') {
    Object.assign(env, { DISPLAY: await startXvfb(), XDG_SESSION_TYPE: 'x11' });
  }
  return handOver(process.execPath, nodeArgs, {
    env: { ...env, SALLYPORT_NODE: process.execPath },
  });
}

/** Not through `xvfb-run`, which passes on no signals and mixes stderr into stdout. */
async function startXvfb(): Promise<string> {
  const args = ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'];
  const xvfb = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  process.on('exit', () => xvfb.kill());
  const [displayNumber] = (await once(xvfb.stdout, 'data')) as [Buffer];
  return `:${displayNumber.toString().trim()}`;
}
