import { utf8 } from '@scure/base';
import type { Checkpoint } from '../formats/checkpoint.ts';
import { registerFile, type Entry, type RegisterFile } from '../formats/evidence-files.ts';
import { fingerprintOf, isSignedBy } from '../formats/keys.ts';
import { isLasting } from '../formats/lasting-events.ts';
import { grow, subtreesCovering } from '../formats/merkle.ts';
import { summariseSession } from '../formats/session-summary.ts';
import { hmacStatement } from '../formats/statements.ts';
import { counted } from '../formats/wording.ts';
import { fail, failAt, passed, type Check } from './checks.ts';
import { openEntry } from './entries.ts';
import type { Contents, ShownEvent } from './report.ts';
import { canonical, shaped } from './shapes.ts';
import { createSignedTree, readCheckpoint } from './signed-tree.ts';
import { followStory } from './story/story.ts';
import { createTimeline } from './timeline.ts';

type Register = RegisterFile['register'];
type Opened = ShownEvent & { leaf: string };

/** Checks all that a register says of itself. Whether its key is trusted is another question. */
export function readRegister(document: unknown, checks: Check[]) {
  const file = shaped(registerFile, document, 'The register');
  const { register } = file;
  const checkpoint = readCheckpoint(register.checkpoint);
  checks.push(passed('format', `It is the register of session ${register.session}.`));

  const own = openInOrder(register.events);
  const context = openInOrder(register.context);
  const all = [...context, ...own].sort((a, b) => a.event.seq - b.event.seq);
  checks.push(passed('events', `${counted(own.length, 'event')} and all beside them match.`));

  checkComplete(register, checkpoint, own, context);
  checks.push(passed('complete', 'The events run from the opening to a logged count of them.'));

  const tree = checkInclusion(register, checkpoint, all);
  checks.push(passed('inclusion', `Proved against a checkpoint of ${checkpoint.size} events.`));

  const story = followStory(register.workspace, false);
  for (const shown of all) (shown.event.session ? story.follow : story.learn)(shown);
  checks.push(...story.checks());

  const summary = checkSummary(register, own);
  checks.push(passed('summary', 'It was worked out again from the events.'));

  const signed = checkSignatures(file, tree.publicKey());
  checks.push(passed('signature', 'The key that the file names signed all of it.'));

  const timeline = createTimeline();
  for (const { leaf, ...shown } of own) timeline.add(shown);
  const contents: Contents = {
    workspace: register.workspace,
    checkpoint: register.checkpoint,
    size: checkpoint.size,
    keys: tree.keys,
    forks: tree.forks,
    notes: story.notes(),
    users: story.users(),
    session: { id: register.session, ...summary },
    ...timeline.result(),
  };
  return { contents, checkpoint, hmac: { ...file.signatures.hmacSha256, signed } };
}

function openInOrder(entries: Entry[]): Opened[] {
  let previous = -1;
  return entries.map((entry) => {
    const claimed = entry.event?.seq;
    const shown = openEntry(entry, typeof claimed === 'number' ? claimed : previous + 1);
    if (shown.event.seq <= previous) failAt('sequence', shown.event.seq, 'is out of order.');
    previous = shown.event.seq;
    return { ...shown, leaf: entry.leaf };
  });
}

function checkComplete(register: Register, { size }: Checkpoint, own: Opened[], context: Opened[]) {
  for (const [index, { event }] of own.entries()) {
    if (event.session !== register.session) failAt('complete', event.seq, 'is of another session.');
    if (event.n !== index) {
      failAt('complete', event.seq, `is number ${event.n} in its session, where ${index} was due.`);
    }
  }
  for (const { event } of context) {
    if (!isLasting(event.type) || event.session) failAt('format', event.seq, 'is no context.');
  }
  const last = own.at(-1)?.event;
  if (
    last?.type !== 'register.exported' ||
    last.events !== own.length - 1 ||
    last.seq !== size - 1
  ) {
    fail('complete', "The register does not end in the logged count of its session's events.");
  }
}

function checkInclusion(register: Register, checkpoint: Checkpoint, all: Opened[]) {
  const tree = createSignedTree(register.workspace);
  const proof = register.proof.values();
  for (const { event, leaf } of all) {
    for (const { height } of subtreesCovering(tree.frontier.size, event.seq)) {
      const hash = proof.next().value ?? fail('inclusion', 'The proof is too short.');
      grow(tree.frontier, hash, height);
    }
    tree.notice(event, leaf);
    grow(tree.frontier, leaf);
  }
  if (!proof.next().done) fail('inclusion', 'The proof is too long.');
  tree.checkAgainst(checkpoint);
  return tree;
}

function checkSummary(register: Register, own: Opened[]) {
  const tally = summariseSession();
  for (const shown of own) tally.add(shown);
  const summary = tally.result();
  if (canonical(summary) !== canonical(register.summary)) {
    fail('summary', 'The summary is not what the events add up to.');
  }
  return summary;
}

/** Returns the bytes that are signed. */
function checkSignatures({ register, signatures }: RegisterFile, publicKey: string): Uint8Array {
  const { ed25519, hmacSha256 } = signatures;
  const signed = utf8.decode(canonical(register));
  if (ed25519.keyId !== fingerprintOf(publicKey) || hmacSha256.keyId !== register.hmacKeyId) {
    fail('signature', 'A signature names a key other than the one in the register.');
  }
  if (!isSignedBy(publicKey, signed, ed25519.value)) {
    fail('signature', 'The Ed25519 signature does not match: it or the register was changed.');
  }
  const statement = hmacStatement(hmacSha256.value.toWellFormed());
  if (!isSignedBy(publicKey, statement, hmacSha256.endorsement)) {
    fail('signature', 'The HMAC is not the one that the workspace wrote.');
  }
  return signed;
}
