import fs from 'node:fs';
import path from 'node:path';
import type { AfterPackContext } from 'electron-builder';

/** node-llama-cpp's name for this platform. A package is built on the platform that it is for. */
const SYSTEMS: Record<string, string> = { darwin: 'mac', win32: 'win' };
const PLATFORM = `${SYSTEMS[process.platform] ?? process.platform}-${process.arch}`;

function keepOnly(folder: string, keep: (name: string) => boolean): void {
  const names = fs.readdirSync(folder);
  if (!names.some(keep)) throw new Error(`${folder} has no binary for ${PLATFORM}.`);
  for (const name of names.filter((each) => !keep(each))) {
    fs.rmSync(path.join(folder, name), { recursive: true });
  }
}

/** Drops native binaries that this package cannot use: they are most of what npm installs. */
export default function afterPack({ packager, appOutDir }: AfterPackContext): void {
  const modules = path.join(packager.getResourcesDir(appOutDir), 'app/node_modules');
  const gpu = process.env.SALLYPORT_PACKAGE_GPU;
  const engines = [PLATFORM, `${PLATFORM}-metal`, `${PLATFORM}-${gpu}`, `${PLATFORM}-${gpu}-ext`];
  if (gpu && !fs.existsSync(path.join(modules, `@node-llama-cpp/${PLATFORM}-${gpu}`))) {
    throw new Error(`npm has installed no ${gpu} build of the model engine for ${PLATFORM}.`);
  }
  keepOnly(path.join(modules, '@node-llama-cpp'), (name) => engines.includes(name));
  keepOnly(
    path.join(modules, 'better-sqlite3/prebuilds'),
    (name) => path.parse(name).name === `${process.platform}-${process.arch}`,
  );
}
