import '../../guard/network-guard.ts';
import { CommanderError } from 'commander';
import { SallyportError, toRefusal } from '../../contract/errors.ts';
import { EXIT, printJson, warn } from './output.ts';
import { createProgram } from './program.ts';

const WRONG_INPUT = ['invalid_input', 'unreadable_file', 'too_large'];

function report(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
  const usage = error instanceof CommanderError;
  const refusal = toRefusal(usage ? usageError(error) : error);
  warn(`sallyport: ${refusal.error.message}`);
  // Not from the parsed options: the mistake may have come before `--json` was reached.
  if (process.argv.includes('--json')) printJson(refusal);
  return WRONG_INPUT.includes(refusal.error.code) ? EXIT.wrongUsage : EXIT.failed;
}

function usageError({ code, message }: CommanderError): SallyportError {
  const cause = code === 'commander.help' ? 'no command was given' : message.replace('error: ', '');
  return new SallyportError('invalid_input', `${cause}\nSee sallyport --help.`);
}

// A reader such as `head` may leave early, and the workspace must still be closed.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// No top-level await: a command's chunk may import from this one, and would wait for it for ever.
createProgram()
  .parseAsync()
  .catch((error) => (process.exitCode = report(error)));
