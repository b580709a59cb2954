import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { cacheFolder, readLocks, suppliedModel } from '../../app/workspace.ts';
import { SallyportError } from '../../contract/errors.ts';
import { interruption } from './interruption.ts';
import { EXIT } from './output.ts';

/** The file that `--model` names, or else the supplied model. */
export function chosenModel(named: string | undefined): string {
  if (named !== undefined) return path.resolve(named);
  const supplied = suppliedModel(process.env);
  if (supplied) return supplied.path;
  throw new SallyportError(
    'invalid_input',
    'There is no starter model here. Name a GGUF file with --model FILE.',
  );
}

/** A folder that goes when the command ends, even by Ctrl-C. */
export function scratchFolder(command: string): string {
  const folder = fs.mkdtempSync(path.join(tmpdir(), `sallyport-${command}-`));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  void interruption().then(() => process.exit(EXIT.failed));
  return folder;
}

/** A scratch workspace holds nothing real, so one person approves. The other locks hold there too. */
export function scratchOptions() {
  const { PATH, HOME, TMPDIR, LANG } = process.env;
  const env = { PATH, HOME, TMPDIR, LANG, SALLYPORT_CACHE: cacheFolder(process.env) };
  const { selfApproval, ...locks } = readLocks(env);
  return { env, locks };
}
