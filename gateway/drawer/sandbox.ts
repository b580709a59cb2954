import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { canRunConfined, confinement, type Access } from '../kernel/isolation/bubblewrap.ts';

export interface Launch {
  /** The workspace, which the process must not see. */
  home: string;
  node: string;
  entry: string;
  env: Record<string, string | undefined>;
}

/** Where drivers lie that are not under `/usr`, and how they are found. */
const FOR_GPUS = ['/sys', '/etc/vulkan', '/etc/glvnd', '/opt/amdgpu', '/opt/amdgpu-pro'];
const GPU_DEVICE = /^(nvidia.*|dri|kfd|dxg)$/;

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
  const devices = readdirSync('/dev').filter((name) => GPU_DEVICE.test(name));
  const system = FOR_GPUS.filter((folder) => existsSync(folder));
  const options = confinement(home, {
    readable: [...system, node, ...codePaths(entry), ...access.readable],
    writable: access.writable,
    devices: devices.map((name) => `/dev/${name}`),
  });
  return [...options, node];
}

export async function canSandbox(launch: Launch): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  return canRunConfined(sandboxArguments(launch, { readable: [], writable: [] }), launch.env);
}
