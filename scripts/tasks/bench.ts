import path from 'node:path';
import { ensureBuilt } from '../build/ensure-built.ts';
import { ROOT } from '../setup/checkout.js';
import { handOver } from '../setup/child.js';
import { ensureStarterModel } from '../setup/starter-model.ts';
import { runWithWindowAndModel } from '../setup/window-and-model.ts';

export async function run(args: string[]): Promise<void> {
  const runner = [path.join(ROOT, 'test/bench/run.ts'), ...args];
  if (args.includes('window')) return runWithWindowAndModel(runner);
  if (args.includes('agent')) await ensureStarterModel();
  await ensureBuilt(['main']);
  await handOver(process.execPath, runner);
}
