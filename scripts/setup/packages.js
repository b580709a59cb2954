import fs from 'node:fs';
import path from 'node:path';
import { bundledNode } from './bundled-node.js';
import { exclusively, ROOT } from './checkout.js';
import { runStep } from './child.js';

/** npm writes this when an install has finished. */
const INSTALLED = path.join(ROOT, 'node_modules/.package-lock.json');
const NODE_BINARY = path.join(ROOT, 'node_modules/node/bin/node');

/** Installs the packages, unless those that the lock file names are there. */
export async function ensurePackages() {
  if (upToDate() && fs.existsSync(NODE_BINARY)) return;
  await exclusively('install', async () => {
    if (!upToDate()) {
      console.error('Installing packages…');
      const command = fs.existsSync(INSTALLED) ? ['install', '--no-save'] : ['ci'];
      // npm 10 does not know `allowScripts`, and only the `node` package needs its script.
      await npm([...command, '--ignore-scripts', '--include=dev', '--include=optional']);
    }
    if (!bundledNode()) await npm(['rebuild', 'node', '--ignore-scripts=false']);
  });
}

function upToDate() {
  if (!fs.existsSync(INSTALLED)) return false;
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn(path.join(ROOT, 'package-lock.json'))).every(
    ([folder, { version, optional }]) =>
      folder === '' || optional || installed[folder]?.version === version,
  );
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return JSON.parse(fs.readFileSync(lockFile, 'utf8')).packages;
}

/** @param {string[]} args */
function npm(args) {
  // `npm run -s` would silence errors too. Warnings are about Node 20, which only starts us.
  const quiet = ['--loglevel=error', '--no-audit', '--no-fund'];
  return runStep('npm', [...args, ...quiet], { cwd: ROOT, shell: process.platform === 'win32' });
}
