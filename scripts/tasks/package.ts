import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'electron-builder';
import { findModelFile } from '../../gateway/drawer/model-file.ts';
import { buildAfresh } from '../build/ensure-built.ts';
import { OFFLINE_VERIFIER } from '../build/offline-verifier.ts';
import { makeLinuxRelease } from '../package/linux-release.ts';
import { publisherKey, signRelease } from '../package/sign-release.ts';
import { OUT, ROOT } from '../setup/checkout.js';
import { ensureElectron } from '../setup/electron-runtime.ts';

const OPTIONS = {
  dir: { type: 'boolean' },
  key: { type: 'string' },
  model: { type: 'string' },
  gpu: { type: 'string' },
  out: { type: 'string' },
} as const;

export async function run(args: string[]): Promise<void> {
  const { dir, key, model, gpu, out } = parseArgs({ args, options: OPTIONS }).values;
  const usersPath = (file: string) => path.resolve(process.env.INIT_CWD ?? '', file);
  if (gpu && gpu !== 'cuda' && gpu !== 'vulkan') throw new Error('--gpu is cuda or vulkan.');
  const signingKey = key === undefined ? undefined : publisherKey(usersPath(key));
  const included = model === undefined ? undefined : await findModelFile(usersPath(model));
  const extraResources = (included?.parts ?? []).map((part) => ({
    from: fs.realpathSync(part),
    to: `models/${path.basename(part)}`,
  }));

  const dist = out === undefined ? path.join(ROOT, 'dist') : usersPath(out);
  if (out !== undefined && fs.existsSync(dist) && fs.readdirSync(dist).length > 0)
    throw new Error(`${dist} is not empty.`);

  const electron = ensureElectron();
  await buildAfresh();
  if (out === undefined) fs.rmSync(dist, { recursive: true, force: true });
  process.umask(0o022);
  process.env.SALLYPORT_PACKAGE_GPU = gpu ?? '';
  const config = {
    electronDist: electron.folder,
    electronVersion: electron.version,
    extraResources,
    directories: { output: dist },
  };
  await build({ projectDir: ROOT, dir, publish: 'never', config });
  if (!electron.official) {
    console.error(`This is a test build: its Electron ${electron.version} is from conda-forge.`);
  }
  if (process.platform !== 'linux') return;

  const unpacked = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`;
  if (dir) return signRelease(path.join(dist, unpacked), signingKey);
  const release = path.join(dist, 'release');
  await makeLinuxRelease(path.join(dist, unpacked), release, {
    electron,
    gpu,
    model: included?.name,
    key: signingKey,
  });
  fs.copyFileSync(
    path.join(OUT, 'renderer', OFFLINE_VERIFIER),
    path.join(release, OFFLINE_VERIFIER),
  );
  await signRelease(release, signingKey);
  console.error(`The release is in ${release}.${key ? '' : ' It is not signed: use --key FILE.'}`);
}
