import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { promisify } from 'node:util';

export type Environment = Record<string, string | undefined>;

export interface Access {
  readable: string[];
  writable: string[];
  devices?: string[];
  workingFolder?: string;
}

const PASSED_VARIABLES = ['PATH', 'HOME', 'TMPDIR', 'LANG'];
export const SYSTEM = ['/usr', '/bin', '/lib', '/lib64', '/etc/ld.so.cache', '/etc/alternatives'];

export function passedEnvironment(env: Environment): Environment {
  return Object.fromEntries(PASSED_VARIABLES.map((name) => [name, env[name]]));
}

/** Bubblewrap's options: no network, nothing of the workspace, and only the files named. */
export function confinement(home: string, access: Access): string[] {
  const { readable, writable, devices = [], workingFolder = '/tmp' } = access;
  const bind = (flag: string, files: string[]) => files.flatMap((file) => [flag, file, file]);
  return [
    ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp', '--chdir', workingFolder],
    ...['--setenv', 'HOME', '/tmp', '--setenv', 'TMPDIR', '/tmp'],
    ...bind('--dev-bind-try', devices),
    ...bind('--ro-bind-try', SYSTEM),
    ...bind('--ro-bind', readable),
    // In case the workspace lies under one of the folders above.
    ...['--tmpfs', realpathSync(home)],
    ...bind('--bind', writable),
  ];
}

/** Bubblewrap may be missing, or installed and forbidden to make namespaces. */
export async function canRunConfined(upToNode: string[], env: Environment): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  const options = { env: passedEnvironment(env) };
  return promisify(execFile)('bwrap', [...upToNode, '--version'], options).then(
    () => true,
    () => false,
  );
}
