import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cacheFolder } from '../../gateway/drawer/starter-model-path.ts';
import { installCondaElectron } from './conda-electron.ts';

const NPM_PACKAGE = path.resolve(import.meta.dirname, '../../node_modules/electron');

export interface ElectronRuntime {
  executable: string;
  /** The folder that holds the runtime, for electron-builder's `electronDist`. */
  folder: string;
  version: string;
  /** A package that is built on any other runtime is a test build. */
  official: boolean;
}

/** The Electron runtime, which is downloaded if it is missing. Progress goes to stderr. */
export function ensureElectron(): ElectronRuntime {
  const fallbackFolder = path.join(cacheFolder(process.env), 'electron-conda-forge');
  const installed = officialRuntime() ?? runtimeIn(fallbackFolder, 'electron', false);
  if (installed) return installed;

  console.error('Downloading the Electron runtime…');
  const problem = downloadOfficial();
  if (problem) {
    console.error(`The official download failed (${problem}). Trying conda-forge instead…`);
    installCondaElectron(fallbackFolder);
  }
  const downloaded = officialRuntime() ?? runtimeIn(fallbackFolder, 'electron', false);
  if (!downloaded) throw new Error('The download held no Electron runtime. Run this again.');
  return downloaded;
}

/** Chromium refuses to start as root with its sandbox on. Everyone else keeps it. */
export function electronSwitches(): string[] {
  return process.getuid?.() === 0 ? ['--no-sandbox'] : [];
}

function officialRuntime(): ElectronRuntime | undefined {
  const pathFile = path.join(NPM_PACKAGE, 'path.txt');
  if (!fs.existsSync(pathFile)) return undefined;
  return runtimeIn(path.join(NPM_PACKAGE, 'dist'), fs.readFileSync(pathFile, 'utf8'), true);
}

function runtimeIn(folder: string, name: string, official: boolean): ElectronRuntime | undefined {
  const executable = path.join(folder, name);
  if (!fs.existsSync(executable)) return undefined;
  const version = fs.readFileSync(path.join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  return { executable, folder, version, official };
}

/** Runs Electron's own installer, which checks the hash. Returns what went wrong, if anything. */
function downloadOfficial(): string | undefined {
  const { status, stderr } = spawnSync(process.execPath, [path.join(NPM_PACKAGE, 'install.js')], {
    env: { ...process.env, electron_config_cache: path.join(cacheFolder(process.env), 'electron') },
    stdio: ['ignore', process.stderr, 'pipe'],
    encoding: 'utf8',
  });
  return status === 0 ? undefined : stderr.split('\n', 1)[0] || 'no reason was given';
}
