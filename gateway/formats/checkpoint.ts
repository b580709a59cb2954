import { base64, utf8 } from '@scure/base';
import { isSignedBy } from './keys.ts';
import type { TreeHead } from './merkle.ts';
import {
  formatNote,
  KEY_TYPE,
  noteKeyId,
  parseNote,
  signatureBy,
  type Note,
} from './signed-note.ts';

/** https://c2sp.org/tlog-checkpoint. Its origin line, and its key's name, is `sallyport/<workspace>`. */
export interface Checkpoint extends TreeHead {
  workspace: string;
  note: Note;
}

export interface Signer {
  publicKey: string;
  sign(data: Uint8Array): Uint8Array;
}

const CHECKPOINT_TEXT = /^sallyport\/(\S+)\n(0|[1-9]\d{0,14})\n(\S{44})\n$/;

function originOf(workspace: string): string {
  return `sallyport/${workspace}`;
}

export function checkpointText(workspace: string, { size, root }: TreeHead): string {
  return `${originOf(workspace)}\n${size}\n${root}\n`;
}

export function signCheckpoint(workspace: string, head: TreeHead, signer: Signer) {
  const name = originOf(workspace);
  const text = checkpointText(workspace, head);
  const keyId = noteKeyId(name, KEY_TYPE.ed25519, signer.publicKey);
  return formatNote({ text, signatures: [{ name, keyId, bytes: signer.sign(utf8.decode(text)) }] });
}

export function parseCheckpoint(text: string): Checkpoint | undefined {
  const note = parseNote(text);
  const [, workspace, size, root] = CHECKPOINT_TEXT.exec(note?.text ?? '') ?? [];
  return note && workspace && root ? { workspace, size: Number(size), root, note } : undefined;
}

export function isNoteSignedBy(note: Note, name: string, publicKey: string): boolean {
  const signature = signatureBy(note, name, KEY_TYPE.ed25519, publicKey);
  return !!signature && isSignedBy(publicKey, utf8.decode(note.text), base64.encode(signature));
}

export function isCheckpointSignedBy({ note, workspace }: Checkpoint, publicKey: string): boolean {
  return isNoteSignedBy(note, originOf(workspace), publicKey);
}

/** https://c2sp.org/tlog-cosignature: a witness's word that it saw this checkpoint at that time. */
export function cosign({ note }: Checkpoint, name: string, signer: Signer, nowMs: number): string {
  const seconds = Math.floor(nowMs / 1000);
  const time = new DataView(new ArrayBuffer(8));
  time.setBigUint64(0, BigInt(seconds));
  const signature = signer.sign(utf8.decode(`cosignature/v1\ntime ${seconds}\n${note.text}`));
  const keyId = noteKeyId(name, KEY_TYPE.cosignature, signer.publicKey);
  const bytes = Uint8Array.of(...new Uint8Array(time.buffer), ...signature);
  return formatNote({ ...note, signatures: [...note.signatures, { name, keyId, bytes }] });
}
