import { pathToFileURL } from 'node:url';
import { CLI, ensureBuilt } from '../build/ensure-built.ts';

const MODEL_COMMANDS = ['demo', 'eval'];

/** The app never downloads, so the starter model is fetched here for the commands that use it. */
async function usesStarterModel(args: string[]): Promise<boolean> {
  if (!args.some((arg) => MODEL_COMMANDS.includes(arg))) return false;
  if (args.some((arg) => /^(--model(=.*)?|--help|-h|--version|-V)$/.test(arg))) return false;
  // `demo` may also be the name of a user or a knowledgebase.
  const { createProgram } = await import('../../gateway/transports/cli/program.ts');
  try {
    return MODEL_COMMANDS.includes(createProgram().parseOptions(args).operands[0] ?? '');
  } catch {
    return false; // The CLI itself reports wrong usage.
  }
}

export async function run(args: string[]): Promise<void> {
  await ensureBuilt(['main']);
  if (await usesStarterModel(args)) {
    const { ensureStarterModel } = await import('../setup/starter-model.ts');
    await ensureStarterModel();
  }
  // npm runs scripts in the checkout, but the user's paths are relative to where they typed.
  process.chdir(process.env.INIT_CWD ?? '.');
  // In this process, so that it gets the signals, and `serve` prints the pid that was started.
  process.argv = [process.execPath, CLI, ...args];
  await import(pathToFileURL(CLI).href);
}
