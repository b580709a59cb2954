import { execFile } from 'node:child_process';
import { readlinkSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { judged, notRun, type Finding } from '../../contract/acceptance.ts';
import { canSandbox, sandboxArguments, type Launch } from '../../drawer/sandbox.ts';
import { passedEnvironment } from '../../kernel/isolation/bubblewrap.ts';
import { LEDGER_FILE } from '../home.ts';

/** Prints what it has that it should not. It opens no file and no socket. */
const PROBE = `
  const [ledger, code, network, processes] = process.argv.slice(1);
  const mayWrite = (file) => { try { fs.accessSync(file, fs.constants.W_OK); return true; } catch {} };
  JSON.stringify([
    fs.existsSync(ledger) && 'sees the workspace',
    mayWrite(code) && 'can change its own code',
    fs.readlinkSync('/proc/self/ns/net') === network && "shares the machine's network",
    fs.readlinkSync('/proc/self/ns/pid') === processes && 'sees other processes',
  ].filter(Boolean))`;

/** Starts a probe exactly as a model process is started. */
export async function checkSandbox(launch: Launch): Promise<Finding> {
  if (process.platform !== 'linux') return notRun('Only Linux has the sandbox.');
  if (!(await canSandbox(launch))) {
    const problem = 'Bubblewrap is missing, or may not make namespaces.';
    return judged(false, `${problem} The model runs unconfined, and no MCP server can start.`);
  }
  const sandbox = sandboxArguments(launch, { readable: [], writable: [] });
  const namespaces = ['net', 'pid'].map((name) => readlinkSync(`/proc/self/ns/${name}`));
  const facts = [path.resolve(launch.home, LEDGER_FILE), launch.entry, ...namespaces];
  const { stdout } = await promisify(execFile)('bwrap', [...sandbox, '-p', PROBE, ...facts], {
    env: passedEnvironment(launch.env),
  });
  const leaks = JSON.parse(stdout) as string[];
  if (leaks.length > 0) return judged(false, `A process in the sandbox ${leaks.join(', ')}.`);
  const lacks = 'no network, no view of the workspace or of other processes, and read-only code';
  return judged(true, `A process in the model's sandbox has ${lacks}.`);
}
