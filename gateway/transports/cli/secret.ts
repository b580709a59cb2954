import { createInterface } from 'node:readline';
import { SallyportError } from '../../contract/errors.ts';
import { TRANSPORT_LIMITS } from '../../contract/limits.ts';
import { readTextFile } from '../../app/text-file.ts';

interface Secret {
  /** As the prompt names it, such as `Passphrase for Ada`. */
  label: string;
  file?: string;
  /** The option that names the file, for when there is no terminal. */
  option?: string;
  /** A new secret is typed twice. */
  isNew?: boolean;
}

/** A passphrase or a code, from its file or else from the terminal. */
export async function readSecret({ label, file, option, isNew }: Secret): Promise<string> {
  if (file !== undefined) return secretIn(file);
  if (!process.stdin.isTTY) {
    const instead = `${option ?? '--passphrase-file'} FILE`;
    throw new SallyportError('invalid_input', `${label}: no terminal to ask on. Use ${instead}.`);
  }
  const typed = await prompt(label, { hidden: true });
  if (isNew && typed !== (await prompt('The same again', { hidden: true }))) {
    throw new SallyportError('invalid_input', 'The two differ. Nothing was changed; try again.');
  }
  return typed;
}

async function secretIn(file: string): Promise<string> {
  const text = await readTextFile(file, TRANSPORT_LIMITS.passphraseFileBytes);
  const [secret, ...more] = text.split(/[\r\n]/).filter(Boolean);
  if (secret !== undefined && more.length === 0) return secret;
  const problem = secret === undefined ? 'is empty' : 'has more than one line';
  throw new SallyportError('unreadable_file', `${file} ${problem}. It must hold one line.`);
}

export function prompt(label: string, { hidden }: { hidden: boolean }): Promise<string> {
  const output = hidden ? undefined : process.stderr;
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  // Only now, when the terminal has stopped echoing.
  if (hidden) process.stderr.write(`${label}: `);
  return new Promise<string>((resolve, reject) => {
    terminal.on('close', () => reject(new SallyportError('cancelled', 'Cancelled.')));
    terminal.question(`${label}: `, resolve);
  }).finally(() => {
    terminal.close();
    if (hidden) process.stderr.write('\n');
  });
}
