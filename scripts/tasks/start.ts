import { ensureBuilt } from '../build/ensure-built.ts';
import { ROOT } from '../setup/checkout.js';
import { handOver } from '../setup/child.js';
import { electronSwitches, ensureElectron } from '../setup/electron-runtime.ts';
import { ensureStarterModel } from '../setup/starter-model.ts';
import {
  ensureBubblewrap,
  ensureChromiumSandbox,
  ensureSystemPackages,
  hasDisplay,
} from '../setup/system-packages.ts';
import { run as sallyport } from './sallyport.ts';

export async function run(args: string[]): Promise<void> {
  await ensureBubblewrap();
  if (!hasDisplay()) {
    console.error('There is no display to open the window on, so here is `sallyport demo`.');
    return sallyport(['demo', ...args]);
  }
  const electron = ensureElectron();
  await ensureSystemPackages(electron, { forTests: false });
  ensureChromiumSandbox(electron);
  await ensureStarterModel().catch((error: Error) => {
    console.error(`${error.message}\nThe app opens without it: choose a GGUF file of your own.`);
  });
  await ensureBuilt();

  // Editors that are built on Electron set this in their terminals, and it hides the window.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  await handOver(electron.executable, [...electronSwitches(), ROOT, ...args], {
    env: { ...env, SALLYPORT_NODE: process.execPath },
    cwd: process.env.INIT_CWD,
  });
}
