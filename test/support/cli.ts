import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { CLI, ensureBuilt } from '../../scripts/build/ensure-built.ts';
import { ADMIN, openTestWorkspace } from './workspace.ts';

await ensureBuilt(['main']);

export { CLI };

/** Runs the built CLI to its end, with no terminal. */
export async function sallyport(args, { stdin = '', env = {}, cwd = undefined } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...env } });
  child.stdin.on('error', () => {}).end(stdin);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { status, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
}

/** Runs it on a pseudo-terminal, typing each answer once its prompt has been shown. */
export async function sallyportAtTerminal(args, answers) {
  const command = [process.execPath, CLI, ...args].map((word) => `'${word}'`).join(' ');
  const child = spawn('script', ['--quiet', '--return', '--command', command, '/dev/null']);
  const waiting = [...answers];
  let screen = '';
  let readUpTo = 0;
  child.stdout.on('data', (chunk) => {
    screen += chunk;
    if (!waiting.length || !screen.slice(readUpTo).includes(waiting[0][0])) return;
    readUpTo = screen.length;
    child.stdin.write(`${waiting.shift()[1]}\r`);
  });
  const [status] = await once(child, 'close');
  return { status, screen };
}

/** The CLI for one person on one workspace. */
export function cliAs(home, user, passphraseFile) {
  const signIn = ['--home', home, '--user', user, '--passphrase-file', passphraseFile];
  const cli = (args, options?) => sallyport([...args, ...signIn], options);
  return {
    signIn,
    cli,
    call: (operation, input = {}, ...flags) =>
      cli(['call', operation, '--input', JSON.stringify(input), '--json', ...flags]),
    serve: () => startServe([process.execPath, CLI, 'serve', '--port', '0', ...signIn]),
  };
}

export async function startServe([command, ...args], options = {}) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const stderr = text(child.stderr);
  const exited = once(child, 'exit').then(([status]) => status);
  const [line] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(async () => Promise.reject(new Error(await stderr))),
  ]);
  function stop(signal = 'SIGTERM') {
    child.kill(signal);
    return exited;
  }
  return { ...JSON.parse(line), childPid: child.pid, exited, stderr, stop };
}

/** A test workspace that `prepare` has filled and that no process owns, with its admin's CLI. */
export async function workspaceForCli(options = {}, prepare?) {
  const workspace = await openTestWorkspace(options);
  await prepare?.(workspace);
  await workspace.gateway.close();
  const passphraseFile = workspace.file('passphrase', `${ADMIN.passphrase}\n`);
  return { ...workspace, passphraseFile, ...cliAs(workspace.home, ADMIN.name, passphraseFile) };
}
