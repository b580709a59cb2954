import { lstat, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { parseInput, SallyportError, toErrorBody } from '../../contract/errors.ts';
import { CONNECTOR_LIMITS } from '../../contract/limits.ts';
import { extensionManifest } from '../../contract/operations/extensions.ts';
import { fingerprintOf } from '../../formats/keys.ts';
import { parseStrictJson } from '../../formats/strict-json.ts';
import { signingKeyInPem } from '../../kernel/secrets/ed25519.ts';
import { makeBundle, signedHeader, splitBundle, type BundledFile } from './bundle.ts';

const MANIFEST = 'extension.json';
const LEFT_OUT = /(^|\/)(\.git|node_modules\/\.bin)(\/|$)|\.sallyext$/;

async function filesIn(folder: string, keyText: string): Promise<BundledFile[]> {
  const { bundleBytes, bundleFiles } = CONNECTOR_LIMITS;
  const files: BundledFile[] = [];
  let bytes = 0;
  for (const name of (await readdir(folder, { recursive: true })).sort()) {
    const relative = name.split(path.sep).join('/');
    const found = await lstat(path.join(folder, name));
    if (found.isDirectory() || LEFT_OUT.test(relative)) continue;
    if (!found.isFile()) throw new Error(`${name} is a link or a device. Put a copy in its place`);
    bytes += found.size;
    if (bytes > bundleBytes || files.length >= bundleFiles) {
      throw new Error(`A bundle holds up to ${bundleFiles} files and ${bundleBytes} bytes`);
    }
    const data = await readFile(path.join(folder, name));
    if (data.includes(keyText)) throw new Error(`${name} holds the signing key. Keep it elsewhere`);
    const executable = (found.mode & 0o100) !== 0;
    files.push({ path: relative, executable, base64: data.toString('base64') });
  }
  return files;
}

/** Signs a folder that holds an `extension.json`, with an Ed25519 private key in PEM form. */
export async function packExtension(folder: string, keyPem: string) {
  try {
    const written = parseStrictJson(await readFile(path.join(folder, MANIFEST)), MANIFEST);
    const manifest = parseInput(extensionManifest, written, MANIFEST);
    const key = signingKeyInPem(keyPem);
    const keyText = key.export({ format: 'der', type: 'pkcs8' }).toString('base64');
    const files = await filesIn(folder, keyText);
    const bundle = makeBundle(manifest, files, key);
    const fingerprint = fingerprintOf(signedHeader(splitBundle(bundle).line).publisher);
    return { bundle, name: manifest.name, files: files.length, fingerprint };
  } catch (cause) {
    if (cause instanceof SallyportError) throw cause;
    const message = `Cannot pack ${folder}: ${toErrorBody(cause).message}.`;
    throw new SallyportError('invalid_input', message, { cause });
  }
}
