import { createHash, createPublicKey, verify } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { cannotRead } from '../contract/errors.ts';

/** In the format of `sha256sum`, with a raw Ed25519 signature, so that `openssl` can check both. */
export const MANIFEST = 'SHA256SUMS';
export const SIGNATURE = 'SHA256SUMS.sig';

interface ReleaseCheck {
  name: string;
  ok: boolean;
  detail: string;
}

export async function sha256OfFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of fs.createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Everything in a folder, at any depth, that is not itself a folder. */
export function filesUnder(folder: string): string[] {
  return fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .sort();
}

function readable<Value>(what: string, read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    throw cannotRead(what, cause);
  }
}

function readManifest(folder: string) {
  const bytes = readable('the manifest', () => fs.readFileSync(path.join(folder, MANIFEST)));
  const lines = bytes.toString().matchAll(/^([0-9a-f]{64}) {2}(.+)$/gm);
  return { bytes, hashes: new Map([...lines].map(([, hash = '', name = '']) => [name, hash])) };
}

function checkSignature(folder: string, manifest: Buffer, keyFile: string): ReleaseCheck {
  const key = readable(`the key ${keyFile}`, () => createPublicKey(fs.readFileSync(keyFile)));
  const file = path.join(folder, SIGNATURE);
  if (!fs.existsSync(file)) return { name: SIGNATURE, ok: false, detail: 'the file is missing' };
  const ok =
    key.asymmetricKeyType === 'ed25519' && verify(null, manifest, key, fs.readFileSync(file));
  const detail = ok ? 'signed by this key' : 'the manifest was changed, or another key signed it';
  return { name: SIGNATURE, ok, detail };
}

async function checkFile(folder: string, name: string, expected?: string): Promise<ReleaseCheck> {
  if (!expected) return { name, ok: false, detail: 'not in the manifest' };
  const found = await sha256OfFile(path.join(folder, name));
  const ok = found === expected;
  return { name, ok, detail: ok ? 'as signed' : `expected SHA-256 ${expected}, found ${found}` };
}

/**
 * Every file in the folder must be as the publisher signed it. Files may be left out, since an
 * admin carries one installer and not all.
 */
export async function checkRelease(folder: string, keyFile: string): Promise<ReleaseCheck[]> {
  const { bytes, hashes } = readManifest(folder);
  const signature = checkSignature(folder, bytes, keyFile);
  if (!signature.ok) return [signature];

  const others = [MANIFEST, SIGNATURE].map((name) => path.resolve(folder, name));
  others.push(path.resolve(keyFile));
  const names = fs
    .readdirSync(folder)
    .filter((name) => !others.includes(path.resolve(folder, name)));
  if (names.length === 0)
    return [signature, { name: folder, ok: false, detail: 'nothing to check' }];
  const files = await Promise.all(names.map((name) => checkFile(folder, name, hashes.get(name))));
  return [signature, ...files];
}

/** An installation holds every file of its own manifest, and no other. */
export async function checkInstalled(folder: string, keyFile?: string) {
  const { bytes, hashes } = readManifest(folder);
  const checks = keyFile === undefined ? [] : [checkSignature(folder, bytes, keyFile)];
  const present = new Set(filesUnder(folder));
  for (const name of new Set([...hashes.keys(), ...present])) {
    if (name === MANIFEST || name === SIGNATURE) continue;
    if (present.has(name)) checks.push(await checkFile(folder, name, hashes.get(name)));
    else checks.push({ name, ok: false, detail: 'the file is missing' });
  }
  return { manifest: bytes, files: hashes.size, checks };
}
