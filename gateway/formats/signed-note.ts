import { sha256Hex } from '#crypto';
import { base64, hex, utf8 } from '@scure/base';
import { decodeBase64 } from './keys.ts';

/** https://c2sp.org/signed-note: a text, an empty line, and one line for each signature. */
export interface Note {
  text: string;
  signatures: NoteSignature[];
}

interface NoteSignature {
  name: string;
  keyId: string;
  bytes: Uint8Array;
}

export const KEY_TYPE = { ed25519: 1, cosignature: 4 } as const;
const KEY_ID_BYTES = 4;
const SIGNATURE_LINE = /^— ([^\s+]+) (\S+)$/;

export function noteKeyId(name: string, keyType: number, publicKey: string): string {
  const named = Uint8Array.of(...utf8.decode(`${name}\n`), keyType, ...base64.decode(publicKey));
  return sha256Hex(named).slice(0, 2 * KEY_ID_BYTES);
}

export function formatNote({ text, signatures }: Note): string {
  const lines = signatures.map(
    ({ name, keyId, bytes }) =>
      `— ${name} ${base64.encode(Uint8Array.of(...hex.decode(keyId), ...bytes))}\n`,
  );
  return `${text}\n${lines.join('')}`;
}

export function parseNote(note: string): Note | undefined {
  const split = note.lastIndexOf('\n\n');
  if (split < 0 || !note.endsWith('\n')) return undefined;
  const signatures: NoteSignature[] = [];
  for (const line of note.slice(split + 2, -1).split('\n')) {
    const [, name, encoded = ''] = SIGNATURE_LINE.exec(line) ?? [];
    const bytes = decodeBase64(encoded);
    if (!name || !bytes) return undefined;
    const keyId = hex.encode(bytes.subarray(0, KEY_ID_BYTES));
    signatures.push({ name, keyId, bytes: bytes.subarray(KEY_ID_BYTES) });
  }
  return { text: note.slice(0, split + 1), signatures };
}

export function signatureBy(note: Note, name: string, keyType: number, publicKey: string) {
  const keyId = noteKeyId(name, keyType, publicKey);
  return note.signatures.find((line) => line.name === name && line.keyId === keyId)?.bytes;
}
