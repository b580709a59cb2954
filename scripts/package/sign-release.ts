import { createPrivateKey, sign, type KeyObject } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import {
  filesUnder,
  MANIFEST,
  sha256OfFile,
  SIGNATURE,
} from '../../gateway/diagnostics/release-manifest.ts';
import { ROOT } from '../setup/checkout.js';

export function publisherKey(file: string): KeyObject {
  if (fs.realpathSync(file).startsWith(ROOT)) {
    throw new Error(`${file} is inside the repository. Keep the publisher's key elsewhere.`);
  }
  const key = createPrivateKey(fs.readFileSync(file));
  if (key.asymmetricKeyType === 'ed25519') return key;
  throw new Error(`${file} is no Ed25519 key. Make one: openssl genpkey -algorithm ed25519`);
}

/** Lists every file in the folder with its hash, and signs that list if there is a key. */
export async function signRelease(folder: string, key: KeyObject | undefined): Promise<void> {
  let manifest = '';
  for (const name of filesUnder(folder)) {
    manifest += `${await sha256OfFile(path.join(folder, name))}  ${name}\n`;
  }
  fs.writeFileSync(path.join(folder, MANIFEST), manifest);
  if (key) fs.writeFileSync(path.join(folder, SIGNATURE), sign(null, Buffer.from(manifest), key));
}
