import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

/** @returns {string | undefined} the Node that comes from the `node` package, once installed */
export function bundledNode() {
  try {
    const folder = path.dirname(createRequire(import.meta.url).resolve('node/package.json'));
    const name = process.platform === 'win32' ? 'node.exe' : 'node';
    return fs.realpathSync(path.join(folder, 'bin', name));
  } catch {
    return undefined;
  }
}

/** @returns {string | undefined} the Node to hand over to, unless this process already is it */
export function nodeToHandOverTo() {
  const node = bundledNode();
  if (!node) throw new Error('The `node` package has no binary. Run `npm rebuild node`.');
  return node === fs.realpathSync(process.execPath) ? undefined : node;
}
