import type { KeyObject } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import packageJson from '../../package.json' with { type: 'json' };
import { ROOT } from '../setup/checkout.js';
import { runStep } from '../setup/child.js';
import type { ElectronRuntime } from '../setup/electron-runtime.ts';
import { billOfMaterials, componentsIn, licenceTexts, type Component } from './components.ts';
import { makeDeb } from './deb.ts';
import { signRelease } from './sign-release.ts';

/** The `node` package keeps the binary alone, so its licence comes from where the binary did. */
async function nodeLicence(): Promise<string> {
  const file = path.join(ROOT, `node_modules/node/node_modules/node-linux-${process.arch}/LICENSE`);
  if (!fs.existsSync(file)) await runStep('npm', ['rebuild', 'node'], { cwd: ROOT });
  return fs.readFileSync(file, 'utf8');
}

async function runtimes({ folder, version }: ElectronRuntime): Promise<Component[]> {
  const licence = fs.readFileSync(path.join(folder, 'LICENSE'), 'utf8');
  const text = `${licence}\nChromium's licences are in LICENSES.chromium.html.`;
  return [
    { name: 'electron', version, identifier: 'MIT', text },
    { name: 'node', version: process.versions.node, identifier: 'MIT', text: await nodeLicence() },
  ];
}

interface Options {
  electron: ElectronRuntime;
  gpu?: string;
  /** The name of the model that is included. */
  model?: string;
  key?: KeyObject;
}

/** Turns electron-builder's folder, which this uses up, into the files of a release. */
export async function makeLinuxRelease(
  unpacked: string,
  release: string,
  { electron, gpu, model, key }: Options,
): Promise<void> {
  const { name, version } = packageJson;
  const components = [...(await runtimes(electron)), ...componentsIn(`${unpacked}/resources/app`)];
  const about = {
    name,
    version,
    gpu,
    model,
    electron: electron.version,
    testBuild: !electron.official,
  };
  const notes = {
    'release.json': JSON.stringify(about, null, 2),
    'sbom.cdx.json': JSON.stringify(billOfMaterials(components), null, 2),
    'THIRD-PARTY-LICENCES.txt': licenceTexts(components),
  };
  fs.mkdirSync(release);
  for (const [file, text] of Object.entries(notes)) {
    for (const folder of [unpacked, release]) fs.writeFileSync(path.join(folder, file), text);
  }
  // The installed files have a manifest of their own, which `sallyport doctor` checks.
  await signRelease(unpacked, key);

  const root = path.join(path.dirname(unpacked), 'root');
  fs.mkdirSync(path.join(root, 'opt'), { recursive: true });
  fs.renameSync(unpacked, path.join(root, 'opt', name));
  // Whatever the builder's umask, every user must be able to run it, and only its owner change it.
  await runStep('chmod', ['-R', 'u+w,go-w,a+rX', root]);
  const parts = [name, version, 'linux', process.arch, gpu, model && 'with-model'].filter(Boolean);
  const stem = path.join(release, parts.join('-'));
  await runStep('tar', [
    '--owner=0',
    '--group=0',
    '-czf',
    `${stem}.tar.gz`,
    '-C',
    `${root}/opt`,
    name,
  ]);
  await makeDeb(root, `${stem}.deb`, gpu);
  fs.rmSync(root, { recursive: true });
}
