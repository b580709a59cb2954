// A bundle is one line of JSON, which is signed, and then its files, whose hash is in that line.
import type { KeyObject } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { sha256Hex } from '#crypto';
import { cannotRead, parseInput, SallyportError } from '../../contract/errors.ts';
import { CONNECTOR_LIMITS } from '../../contract/limits.ts';
import { digest, filePath } from '../../contract/names.ts';
import { extensionManifest, type ExtensionManifest } from '../../contract/operations/extensions.ts';
import { publicKeyOf, signWith } from '../../formats/crypto.node.ts';
import { isSignedBy } from '../../formats/keys.ts';
import { extensionStatement } from '../../formats/statements.ts';
import { parseStrictJson } from '../../formats/strict-json.ts';

const header = z.strictObject({
  format: z.literal('sallyport.extension.v1'),
  manifest: extensionManifest,
  contents: digest,
  publisher: z.base64().length(44),
  signature: z.base64(),
});
export type Header = z.infer<typeof header>;

const staysInside = (file: string) => file.split('/').every((part) => !/^\.{0,2}$/.test(part));

const bundledFiles = z
  .array(
    z.strictObject({
      path: filePath.refine(staysInside, 'must lie inside the bundle'),
      executable: z.boolean(),
      base64: z.string(),
    }),
  )
  .max(CONNECTOR_LIMITS.bundleFiles);
export type BundledFile = z.infer<typeof bundledFiles>[number];

function altered(): SallyportError {
  const message = 'The bundle is not as its publisher signed it. Get a fresh copy.';
  return new SallyportError('tampered', message);
}

export function makeBundle(manifest: ExtensionManifest, files: BundledFile[], key: KeyObject) {
  const contents = gzipSync(JSON.stringify(files));
  const signed = { manifest, contents: sha256Hex(contents), publisher: publicKeyOf(key) };
  const signature = signWith(key, extensionStatement(signed));
  const line: Header = { format: header.shape.format.value, ...signed, signature };
  return Buffer.concat([Buffer.from(`${JSON.stringify(line)}\n`), contents]);
}

export function splitBundle(bytes: Buffer) {
  const end = bytes.subarray(0, CONNECTOR_LIMITS.bundleHeaderBytes).indexOf('\n');
  if (end < 0) throw new SallyportError('invalid_input', 'That is not an extension bundle.');
  return { line: bytes.toString('utf8', 0, end), contents: bytes.subarray(end + 1) };
}

/** It shows who signed. Whether they are trusted is for the caller to ask. */
export function signedHeader(line: string): Header {
  const parsed = parseInput(header, parseStrictJson(line, 'The bundle'), 'The bundle');
  const { format, signature, ...signed } = parsed;
  if (isSignedBy(signed.publisher, extensionStatement(signed), signature)) return parsed;
  throw altered();
}

async function bytesOf(file: string): Promise<Buffer> {
  try {
    const found = await stat(file);
    if (found.isFile() && found.size <= 2 * CONNECTOR_LIMITS.bundleBytes)
      return await readFile(file);
    throw new Error('it is not a file of the size of a bundle');
  } catch (cause) {
    throw cannotRead(file, cause);
  }
}

export async function readBundle(file: string) {
  const { line, contents } = splitBundle(await bytesOf(file));
  return { line, contents, signed: signedHeader(line) };
}

export async function filesOf(signed: Header, contents: Buffer): Promise<BundledFile[]> {
  if (sha256Hex(contents) !== signed.contents) throw altered();
  let files: unknown;
  try {
    // Base64 and the files' names take less than their size again.
    const maxOutputLength = 2 * CONNECTOR_LIMITS.bundleBytes;
    files = JSON.parse((await promisify(gunzip)(contents, { maxOutputLength })).toString());
  } catch (cause) {
    const message =
      "The bundle's files are unreadable or too large. Its publisher must pack it again.";
    throw new SallyportError('invalid_input', message, { cause });
  }
  return parseInput(bundledFiles, files, "The bundle's list of files");
}
