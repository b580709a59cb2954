import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { cacheFolder, starterModelPath } from '../../app/workspace.ts';
import { SallyportError } from '../../contract/errors.ts';
import { interruption } from './interruption.ts';
import { EXIT } from './output.ts';

/** The file that `--model` names, or else the starter model. */
export function chosenModel(named: string | undefined): string {
  if (named !== undefined) return path.resolve(named);
  const file = starterModelPath(process.env);
  if (fs.existsSync(file)) return file;
  throw new SallyportError(
    'invalid_input',
    `There is no starter model at ${file}. Name a GGUF file with --model FILE.`,
  );
}

/** A folder that goes when the command ends, even by Ctrl-C. */
export function scratchFolder(command: string): string {
  const folder = fs.mkdtempSync(path.join(tmpdir(), `sallyport-${command}-`));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  void interruption().then(() => process.exit(EXIT.failed));
  return folder;
}

/** Without the switch that forbids self-approval: a scratch workspace holds nothing real. */
export function scratchEnvironment() {
  const { PATH, HOME, TMPDIR, LANG } = process.env;
  return { PATH, HOME, TMPDIR, LANG, SALLYPORT_CACHE: cacheFolder(process.env) };
}
