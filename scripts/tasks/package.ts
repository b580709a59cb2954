import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'electron-builder';
import { buildAfresh } from '../build/ensure-built.ts';
import { OFFLINE_VERIFIER } from '../build/offline-verifier.ts';
import { makeLinuxRelease } from '../package/linux-release.ts';
import { publisherKey, signRelease } from '../package/sign-release.ts';
import { OUT, ROOT } from '../setup/checkout.js';
import { ensureElectron } from '../setup/electron-runtime.ts';

const DIST = path.join(ROOT, 'dist');
const OPTIONS = {
  dir: { type: 'boolean' },
  key: { type: 'string' },
  model: { type: 'string' },
  gpu: { type: 'string' },
} as const;

export async function run(args: string[]): Promise<void> {
  const { dir, key, model, gpu } = parseArgs({ args, options: OPTIONS }).values;
  const usersPath = (file: string) =>
    fs.realpathSync(path.resolve(process.env.INIT_CWD ?? '', file));
  if (gpu && gpu !== 'cuda' && gpu !== 'vulkan') throw new Error('--gpu is cuda or vulkan.');
  const signingKey = key === undefined ? undefined : publisherKey(usersPath(key));
  const extraResources = model
    ? [{ from: usersPath(model), to: `models/${path.basename(model)}` }]
    : [];

  const electron = ensureElectron();
  await buildAfresh();
  fs.rmSync(DIST, { recursive: true, force: true });
  process.umask(0o022);
  process.env.SALLYPORT_PACKAGE_GPU = gpu ?? '';
  const config = {
    electronDist: electron.folder,
    electronVersion: electron.version,
    extraResources,
  };
  await build({ projectDir: ROOT, dir, publish: 'never', config });
  if (!electron.official) {
    console.error(`This is a test build: its Electron ${electron.version} is from conda-forge.`);
  }
  if (dir || process.platform !== 'linux') return;

  const unpacked = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`;
  const release = path.join(DIST, 'release');
  await makeLinuxRelease(path.join(DIST, unpacked), release, { electron, gpu });
  fs.copyFileSync(
    path.join(OUT, 'renderer', OFFLINE_VERIFIER),
    path.join(release, OFFLINE_VERIFIER),
  );
  await signRelease(release, signingKey);
  console.error(`The release is in ${release}.${key ? '' : ' It is not signed: use --key FILE.'}`);
}
