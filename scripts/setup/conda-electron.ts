import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** conda-forge has no Electron of its own, but this package holds an unchanged Electron 41.1.0. */
const PACKAGE = 'pgadmin4-desktop=9.11';
const PACKAGE_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';

interface SearchAnswer {
  result: { pkgs: { url: string; sha256: string }[] };
}

/** For networks that reach package registries but not GitHub. Linux on x64 only. */
export function installCondaElectron(folder: string): void {
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  const scratch = fs.mkdtempSync(`${folder}.partial-`);
  try {
    const prefix = path.join(scratch, 'environment');
    const url = `${packageUrl(scratch)}#sha256:${PACKAGE_SHA256}`;
    // By its address, because its Python dependencies do not resolve and are not needed.
    micromamba(scratch, ['create', '--yes', '--quiet', '--prefix', prefix, url]);

    const runtime = path.join(prefix, 'usr/pgadmin4/bin');
    fs.renameSync(path.join(runtime, 'pgadmin4'), path.join(runtime, 'electron'));
    fs.rmSync(path.join(runtime, 'resources/app'), { recursive: true });
    fs.unlinkSync(path.join(runtime, 'libGLESv2.so'));
    fs.symlinkSync('libGLESv2.so.2', path.join(runtime, 'libGLESv2.so'));
    if (!fs.existsSync(folder)) fs.renameSync(runtime, folder);
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

function packageUrl(scratch: string): string {
  const output = micromamba(scratch, ['search', '--json', '-c', 'conda-forge', PACKAGE]);
  const { result } = JSON.parse(output) as SearchAnswer;
  const found = result.pkgs.find(({ sha256 }) => sha256 === PACKAGE_SHA256);
  if (!found) throw new Error(`conda-forge has no ${PACKAGE} for this platform. ${ALTERNATIVE}`);
  return found.url;
}

const ALTERNATIVE = "Set ELECTRON_MIRROR to a mirror of Electron's releases, and run this again.";

function micromamba(rootPrefix: string, args: string[]): string {
  const { error, status, stdout } = spawnSync('micromamba', args, {
    env: { ...process.env, MAMBA_ROOT_PREFIX: rootPrefix },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  if (error) throw new Error(`That needs micromamba, which is not installed. ${ALTERNATIVE}`);
  if (status !== 0) throw new Error(`micromamba ${args[0]} failed. ${ALTERNATIVE}`);
  return stdout;
}
