import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright';
import { electronSwitches } from '../../../scripts/setup/electron-runtime.ts';
import { launchOptions } from '../../e2e/support/window.ts';

const BLANK = path.join(import.meta.dirname, 'blank/main.js');
const WARM_UPS = 2;
const RUNS = 7;
/** Nothing attaches until the launch is over, so that measuring costs it nothing. */
const UNDISTURBED_MS = 1500;

/** From the start of the process to the first paint of content, which must hold `text`. */
async function launchMs({ executablePath, args, env }, text: string): Promise<number> {
  const startedMs = Date.now();
  const child = spawn(executablePath, ['--remote-debugging-port=0', ...args], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  try {
    await sleep(UNDISTURBED_MS);
    while (!log.includes('ws://') && child.exitCode === null) await sleep(100);
    const browser = await chromium.connectOverCDP(log.match(/ws:\S+/)[0]);
    const [context] = browser.contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await page.getByText(text, { exact: true }).waitFor();
    const painted = await page.waitForFunction(() => {
      const [paint] = performance.getEntriesByName('first-contentful-paint');
      return paint && performance.timeOrigin + paint.startTime;
    });
    return (await painted.jsonValue()) - startedMs;
  } finally {
    child.kill();
    await exited;
  }
}

/** Medians of launches taken in turn. Sallyport paints nothing before its working sign-in form. */
export async function compareLaunches(folder: string) {
  const sallyport = launchOptions(folder);
  const blank = { ...sallyport, args: [...electronSwitches(), BLANK] };
  const times = { ours: [], peer: [] };
  for (let run = 0; run < WARM_UPS + RUNS; run++) {
    times.ours.push(await launchMs(sallyport, 'Passphrase'));
    times.peer.push(await launchMs(blank, 'Blank'));
  }
  const middle = (all: number[]) => all.slice(WARM_UPS).sort((a, b) => a - b)[RUNS >> 1];
  return { ours: middle(times.ours), peer: middle(times.peer) };
}
