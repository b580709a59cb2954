import { mainJob } from '../demo/main-job.ts';
import { narrator } from '../demo/narrator.ts';
import { printJson } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { chosenModel, scratchFolder } from '../scratch.ts';

export async function run(options: GlobalOptions & { model?: string }): Promise<void> {
  const model = chosenModel(options.model);
  const tell = narrator({ silent: options.json ?? false });
  const summary = await mainJob(scratchFolder('demo'), model, tell);
  if (options.json) printJson(summary);
}
