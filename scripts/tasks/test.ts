import path from 'node:path';
import { ROOT } from '../setup/checkout.js';
import { runWithWindowAndModel } from '../setup/window-and-model.ts';

export async function run(args: string[]): Promise<void> {
  const vitest = path.join(ROOT, 'node_modules/vitest/vitest.mjs');
  await runWithWindowAndModel([vitest, 'run', ...args]);
}
