import { hmacSha256, sha256Hex, verifyEd25519 } from '#crypto';
import { base64, hex, utf8 } from '@scure/base';
import type { Hash, TreeHead } from './merkle.ts';

/** In base64, the 12 bytes that RFC 8410 puts before a raw Ed25519 key to make it an SPKI. */
const SPKI_PREFIX = 'MCowBQYDK2VwAyEA';
const PEM_BLOCK =
  /(?:Retired at event (\d+), having signed only:([\s\w+/=]*))?-----BEGIN PUBLIC KEY-----([^-]+)-----END/g;

export interface Retirement {
  /** The position of the event that replaced the key. */
  retiredAt?: number;
  /** The root of each register, log and bundle that it signed, where all of them are known. */
  signed?: Hash[];
}

/** A workspace's public key: its raw 32 bytes in base64. */
interface WorkspaceKey extends Retirement {
  publicKey: string;
}

/** Gives each retired key of a chain, oldest first, the exports that were signed in its time. */
export function withSigned<Key extends Retirement>(chain: Key[], exports: TreeHead[]): Key[] {
  return chain.map((key, index) => {
    const [from = 0, to] = [chain[index - 1]?.retiredAt, key.retiredAt];
    if (to === undefined) return key;
    const own = exports.filter(({ size }) => size > from && size <= to);
    return { ...key, signed: own.map(({ root }) => root) };
  });
}

/** SHA-256 of the key's SPKI form, which `openssl pkey -pubin -outform DER | sha256sum` prints. */
export function fingerprintOf(publicKey: string): string {
  return sha256Hex(base64.decode(SPKI_PREFIX + publicKey));
}

export function hmacKeyIdOf(hmacKey: Uint8Array): string {
  return hex.encode(hmacSha256(hmacKey, utf8.decode('sallyport.key-id.v1')));
}

/** Other tools read only the first block, and skip the text between blocks (RFC 7468). */
export function toPem(keys: WorkspaceKey[]): string {
  const blocks = keys.map(({ publicKey, retiredAt, signed }) => {
    const lines = signed ? [`Retired at event ${retiredAt}, having signed only:`, ...signed] : [];
    const caption = lines.map((line) => `${line}\n`).join('');
    const body = SPKI_PREFIX + publicKey;
    return `${caption}-----BEGIN PUBLIC KEY-----\n${body}\n-----END PUBLIC KEY-----\n`;
  });
  return blocks.join('');
}

/** The Ed25519 public keys in a stranger's text, which may be none. */
export function keysInPem(text: string): WorkspaceKey[] {
  return [...text.matchAll(PEM_BLOCK)].flatMap(([, retiredAt, roots, body = '']) => {
    const spki = body.replace(/\s/g, '');
    const publicKey = spki.slice(SPKI_PREFIX.length);
    if (!spki.startsWith(SPKI_PREFIX) || decodeBase64(publicKey)?.length !== 32) return [];
    if (retiredAt === undefined) return [{ publicKey }];
    return [
      { publicKey, retiredAt: Number(retiredAt), signed: roots?.split(/\s+/).filter(Boolean) },
    ];
  });
}

/** Takes only the one spelling of each value, so that no character can change unnoticed. */
export function decodeBase64(text: string): Uint8Array | undefined {
  try {
    return base64.decode(text);
  } catch {
    return undefined;
  }
}

/** The key and the signature are a stranger's base64. */
export function isSignedBy(publicKey: string, data: Uint8Array, signature: string): boolean {
  const key = decodeBase64(publicKey);
  const bytes = decodeBase64(signature);
  return key?.length === 32 && bytes?.length === 64 && verifyEd25519(key, data, bytes);
}
