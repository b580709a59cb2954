import type { AuditEvent } from '../contract/event.ts';
import {
  checkpointText,
  isCheckpointSignedBy,
  parseCheckpoint,
  type Checkpoint,
} from '../formats/checkpoint.ts';
import { decodeBase64, fingerprintOf, isSignedBy } from '../formats/keys.ts';
import { emptyFrontier, rootOf } from '../formats/merkle.ts';
import { rotationStatement } from '../formats/statements.ts';
import { fail, failAt } from './checks.ts';
import type { Fork, KnownKey } from './report.ts';

export function readCheckpoint(text: string): Checkpoint {
  return parseCheckpoint(text) ?? fail('format', 'A checkpoint is not in the C2SP format.');
}

/** The log's tree as it is rebuilt, with the chain of keys that the log itself declares. */
export function createSignedTree(workspace: string) {
  const frontier = emptyFrontier();
  const keys: KnownKey[] = [];
  const forks: Fork[] = [];
  const passed: { text: string; key: string }[] = [];
  let publicKey = '';

  function adopt({ seq, signingKey }: { seq: number; signingKey: string }): void {
    if (decodeBase64(signingKey)?.length !== 32) failAt('signature', seq, 'holds no Ed25519 key.');
    const previous = keys.at(-1);
    if (previous) previous.retiredAt = seq;
    keys.push({ fingerprint: fingerprintOf(signingKey) });
    publicKey = signingKey;
  }

  /** Call it before the event's leaf is added. */
  function notice(event: AuditEvent, leaf: string): void {
    const { seq } = event;
    if (event.type === 'workspace.created') {
      if (seq !== 0 || event.workspace !== workspace) {
        failAt('signature', seq, 'founds a workspace other than the one in the checkpoint.');
      }
      adopt(event);
    } else if (event.type === 'key.rotated') {
      const before = { size: frontier.size, root: rootOf(frontier) };
      const statement = rotationStatement(workspace, before, event.signingKey);
      if (!isSignedBy(publicKey, statement, event.signature)) {
        failAt('signature', seq, 'brings a new key that the old key did not sign after this log.');
      }
      adopt(event);
    } else if (event.type === 'epoch.opened') {
      forks.push({ seq, at: event.at, leaf, replacedSize: event.replaced?.size });
    }
  }

  /** How far a signed checkpoint has vouched for the tree. */
  function vouchedFor(): number {
    const signed = passed.findLast(({ text, key }) =>
      isCheckpointSignedBy(readCheckpoint(text), key),
    );
    return signed ? readCheckpoint(signed.text).size : 0;
  }

  function checkRoot(checkpoint: Checkpoint): void {
    const { size } = frontier;
    if (checkpoint.size !== size) {
      fail('complete', `A checkpoint for ${checkpoint.size} events stands after ${size}.`);
    }
    const root = rootOf(frontier);
    if (checkpoint.root === root) return;
    const roots = `The root is ${root}, and the checkpoint says ${checkpoint.root}.`;
    const problem = `or a later one, up to event ${size - 1}, is not as it was signed. ${roots}`;
    failAt('inclusion', Math.min(vouchedFor(), size - 1), problem);
  }

  /** The last checkpoint vouches for all, so an earlier one's signature only helps place a fault. */
  function passBy(text: string): void {
    const expected = checkpointText(workspace, { size: frontier.size, root: rootOf(frontier) });
    if (!text.startsWith(expected)) checkAgainst(readCheckpoint(text));
    passed.push({ text, key: publicKey });
  }

  /** The checkpoint must be for the tree as it now stands, and by the key now in force. */
  function checkAgainst(checkpoint: Checkpoint): void {
    checkRoot(checkpoint);
    if (checkpoint.workspace !== workspace || !isCheckpointSignedBy(checkpoint, publicKey)) {
      fail(
        'signature',
        `The checkpoint at ${frontier.size} events is not signed by the key then in force.`,
      );
    }
  }

  return { frontier, keys, forks, notice, passBy, checkAgainst, publicKey: () => publicKey };
}
