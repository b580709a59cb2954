import { execFile } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

export interface Launch {
  /** The workspace, which the process must not see. */
  home: string;
  node: string;
  entry: string;
  env: Record<string, string | undefined>;
}

export interface Access {
  readable: string[];
  writable: string[];
}

const PASSED_VARIABLES = ['PATH', 'HOME', 'TMPDIR', 'LANG'];
const SYSTEM = [
  '/usr',
  '/bin',
  '/lib',
  '/lib64',
  '/sys',
  '/etc/ld.so.cache',
  '/etc/alternatives',
  '/etc/vulkan',
];
const GPU_DEVICE = /^(nvidia.*|dri|kfd)$/;

export function modelEnvironment({ env }: Launch): Record<string, string | undefined> {
  return Object.fromEntries(PASSED_VARIABLES.map((name) => [name, env[name]]));
}

/** The entry's own code and its packages, and nothing else of the folder that they lie in. */
function codePaths(entry: string): string[] {
  let root = path.dirname(entry);
  while (!existsSync(path.join(root, 'node_modules')) && root !== path.dirname(root)) {
    root = path.dirname(root);
  }
  const inRoot = [
    'package.json',
    'node_modules',
    'models',
    'gateway/contract',
    'gateway/guard',
  ].map((name) => path.join(root, name));
  const existing = [path.dirname(entry), ...inRoot].filter((file) => existsSync(file));
  return [...new Set([...existing, ...existing.map((file) => realpathSync(file))])];
}

/** Arguments for bubblewrap, up to and including Node: no network, and only the files named. */
export function sandboxArguments({ home, node, entry }: Launch, access: Access): string[] {
  const bind = (flag: string, files: string[]) => files.flatMap((file) => [flag, file, file]);
  const devices = readdirSync('/dev').filter((name) => GPU_DEVICE.test(name));
  return [
    ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp', '--chdir', '/tmp'],
    ...['--setenv', 'HOME', '/tmp', '--setenv', 'TMPDIR', '/tmp'],
    ...bind(
      '--dev-bind-try',
      devices.map((name) => `/dev/${name}`),
    ),
    ...bind('--ro-bind-try', SYSTEM),
    ...bind('--ro-bind', [node, ...codePaths(entry), ...access.readable]),
    // In case the workspace lies under one of the folders above.
    ...['--tmpfs', realpathSync(home)],
    ...bind('--bind', access.writable),
    node,
  ];
}

/** Bubblewrap may be missing, or installed and forbidden to make namespaces. */
export async function canSandbox(launch: Launch): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  const probe = [...sandboxArguments(launch, { readable: [], writable: [] }), '--version'];
  return promisify(execFile)('bwrap', probe, { env: modelEnvironment(launch) }).then(
    () => true,
    () => false,
  );
}
