import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';
import { runStep } from './child.js';
import type { ElectronRuntime } from './electron-runtime.ts';

const SET_USER_ID = 0o4000;
/** Each with its Debian package. */
const TEST_PROGRAMS = {
  Xvfb: 'xvfb',
  bwrap: 'bubblewrap',
  strace: 'strace',
  openssl: 'openssl',
  jq: 'jq',
};

function succeeds(command: string): boolean {
  return spawnSync('sh', ['-c', command], { stdio: 'ignore' }).status === 0;
}

function missingLibraries(executable: string): string[] {
  const { stdout } = spawnSync('ldd', [executable], { encoding: 'utf8' });
  return (stdout ?? '').match(/\S+(?= => not found)/g) ?? [];
}

/** Debian 13 and Ubuntu 24.04 renamed the sound library, and its old name is ambiguous there. */
function electronPackages(): string[] {
  const sound = succeeds('dpkg -s libssl3t64') ? 'libasound2t64' : 'libasound2';
  return ['libgtk-3-0', 'libnss3', sound, 'libgbm1'];
}

/** Installs what the window needs from the system if we are root, and else says how to. */
export async function ensureSystemPackages(
  electron: ElectronRuntime,
  { forTests }: { forTests: boolean },
): Promise<void> {
  if (process.platform !== 'linux') return;
  const libraries = missingLibraries(electron.executable);
  const tools = Object.entries(forTests ? TEST_PROGRAMS : {})
    .filter(([program]) => !succeeds(`command -v ${program}`))
    .map(([, debianPackage]) => debianPackage);
  if (libraries.length + tools.length === 0) return;
  await install(
    [...libraries, ...tools],
    [...(libraries.length ? electronPackages() : []), ...tools],
  );
}

async function install(missing: string[], debianPackages: string[]): Promise<void> {
  if (!succeeds('command -v apt-get')) {
    throw new Error(`Install these with your package manager: ${missing.join(', ')}`);
  }
  const packages = debianPackages.join(' ');
  const command = `apt-get update && apt-get install -y --no-install-recommends ${packages}`;
  if (process.getuid?.() !== 0) throw needsRoot('System packages are missing', command);
  console.error(`Installing system packages: ${packages}`);
  await runStep('sh', ['-c', command], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
}

/** Chromium's sandbox needs user namespaces or, where those are off, its set-user-id helper. */
export function ensureChromiumSandbox(electron: ElectronRuntime): void {
  if (process.platform !== 'linux' || process.getuid?.() === 0) return;
  const helper = path.join(electron.folder, 'chrome-sandbox');
  if (statSync(helper).mode & SET_USER_ID || succeeds('unshare --map-root-user true')) return;
  throw needsRoot(
    "This system allows no user namespaces, so Chromium's sandbox needs its helper",
    `chown root "${helper}" && chmod 4755 "${helper}"`,
  );
}

function needsRoot(problem: string, command: string): Error {
  return new Error(`${problem}. Run this once, then try again:\n\n  sudo sh -c '${command}'\n`);
}

/** The model runs without bubblewrap too, but then outside its sandbox. */
export async function ensureBubblewrap(): Promise<void> {
  if (process.platform !== 'linux' || succeeds('command -v bwrap')) return;
  await install(['bubblewrap'], ['bubblewrap']).catch((error: Error) => {
    console.error(`${error.message}\nUntil then, the model runs with no sandbox.`);
  });
}

export function hasDisplay(): boolean {
  return (
    process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
  );
}
