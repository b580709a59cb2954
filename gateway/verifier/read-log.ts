import { toErrorBody } from '../contract/errors.ts';
import type { AuditEvent } from '../contract/event.ts';
import { isJsonObject, type JsonObject } from '../contract/json.ts';
import * as files from '../formats/evidence-files.ts';
import { tallyExposure } from '../formats/exposure.ts';
import { isSignedBy, withSigned } from '../formats/keys.ts';
import { isLasting } from '../formats/lasting-events.ts';
import {
  grow,
  headWith,
  rootOf,
  subtreesCovering,
  type Hash,
  type TreeHead,
} from '../formats/merkle.ts';
import { sealStatement } from '../formats/statements.ts';
import { parseStrictJson } from '../formats/strict-json.ts';
import { counted } from '../formats/wording.ts';
import { fail, failAt, passed, type Check } from './checks.ts';
import { openEntry } from './entries.ts';
import { findWritten, openWritten } from './written-entry.ts';
import { readRegister } from './read-register.ts';
import type { Contents, ShownEvent } from './report.ts';
import type { LogScan, Piece, Run } from './scan-lines.ts';
import { canonical, shaped } from './shapes.ts';
import { createSignedTree, readCheckpoint } from './signed-tree.ts';
import { followStory } from './story/story.ts';
import { createTimeline } from './timeline.ts';
import { checkHmac } from './trust.ts';

interface LogOptions {
  /** Checks the tree, the checkpoints and the seal, and neither the names nor the story. */
  integrityOnly: boolean;
  /** For the registers of a bundle. */
  hmacKey?: Uint8Array;
  /** The sizes at which to note the root, for comparing with witnessed checkpoints. */
  sizesOfInterest: number[];
}

const OUT_OF_RANGE = 'lies outside the range that this export declares.';

function parseLine(line: Uint8Array, subject: string): JsonObject {
  let value: unknown;
  try {
    value = parseStrictJson(line, subject);
  } catch (error) {
    fail('format', toErrorBody(error).message);
  }
  return isJsonObject(value) ? value : fail('format', `${subject} is not a JSON object.`);
}

/** An agent's reads are most of a log. They are summed up in the exposure instead. */
function isRoutine(event: AuditEvent): boolean {
  return event.type === 'release' || (event.type === 'call' && event.release !== undefined);
}

/** Reads a log export or a bundle line by line, in memory that does not grow with its reads. */
export async function readLog(scan: LogScan, checks: Check[], options: LogOptions) {
  let reader: ReturnType<typeof createLogReader> | undefined;
  await scan({ integrityOnly: options.integrityOnly, breaks: options.sizesOfInterest }, (piece) => {
    if (reader) reader.add(piece);
    else if (ArrayBuffer.isView(piece)) reader = createLogReader(piece, options);
    else fail('format', 'It has no header.');
  });
  return reader?.finish(checks) ?? fail('format', 'It has no header.');
}

function createLogReader(
  firstLine: Uint8Array,
  { integrityOnly, sizesOfInterest, hmacKey }: LogOptions,
) {
  const header = shaped(files.exportHeader, parseLine(firstLine, 'The first line'), 'The header');
  const { from, to } = header;
  const checkpoint = readCheckpoint(header.checkpoint);
  const { workspace } = checkpoint;
  const tree = createSignedTree(workspace);
  const { frontier } = tree;
  const story = followStory(workspace, from > 0);
  const exposure = tallyExposure();
  const timeline = createTimeline();
  const wanted = new Set(sizesOfInterest);
  const roots = new Map<number, Hash>();
  const lasting: number[] = [];
  const exports: TreeHead[] = [];
  const sessions = new Set<string>();
  const counts = { checkpoint: 0, register: 0, manifest: 0, released: 0 };
  let registered = new Set<string>();
  let prunedBefore = 0;
  let extras = '';
  let hmac: Check | undefined;
  let seal: JsonObject | undefined;

  function countExtra(kind: files.Extra, seq: number, text?: string): void {
    counts[kind] += 1;
    extras = files.withExtra(extras, kind, seq, text);
  }

  function noticeLasting(event: AuditEvent, leaf: Hash): void {
    tree.notice(event, leaf);
    lasting.push(event.seq);
    if (event.type === 'log.exported') exports.push(event.head);
    if (event.type === 'register.exported') exports.push(headWith(frontier, leaf));
    if (event.type !== 'log.pruned') return;
    prunedBefore = event.before;
    const [lastKept = -1, firstAfter = -1] = lasting.slice(event.kept - 1, event.kept + 1);
    if (lastKept >= event.before || firstAfter < event.before) {
      failAt('complete', event.seq, `kept ${event.kept} lasting events, and some are missing.`);
    }
  }

  function checkPlace(claimed: number): number {
    const seq = frontier.size;
    if (claimed === seq) return seq;
    failAt('sequence', seq, `is missing or out of place: event ${claimed} stands there.`);
  }

  function addEvent(shown: ShownEvent, leaf: Hash): void {
    const { event } = shown;
    const seq = checkPlace(event.seq);
    const inView = seq >= from && seq < to;
    if (isLasting(event.type)) noticeLasting(event, leaf);
    else if (!inView) failAt('format', seq, OUT_OF_RANGE);
    if (integrityOnly) return;
    if (!inView) return story.learn(shown);
    story.follow(shown);
    exposure.add(shown);
    if (event.session) sessions.add(event.session);
    if (!isRoutine(event)) timeline.add(shown);
  }

  function addHash(hash: Hash, height = 0): void {
    grow(frontier, hash, height);
    if (wanted.has(frontier.size)) roots.set(frontier.size, rootOf(frontier));
  }

  function addRun({ first, count, subtrees, reads }: Run): void {
    if (checkPlace(first) < from) failAt('format', first, OUT_OF_RANGE);
    for (const streak of reads?.streaks ?? []) {
      if (streak.event.seq >= to) break;
      story.followStreak(streak);
      sessions.add(streak.event.session);
    }
    if (first + count > to) failAt('format', Math.max(first, to), OUT_OF_RANGE);
    if (reads) exposure.merge(reads.exposure);
    subtreesCovering(first, first + count).forEach(({ height }, index) =>
      addHash(subtrees[index] ?? '', height),
    );
  }

  function addEntry(entry: files.Entry): void {
    const seq = frontier.size;
    const isLeftOut = Object.keys(entry).length === 1 && (seq < from || seq >= to);
    if (!isLeftOut) addEvent(openEntry(entry, seq, integrityOnly), entry.leaf);
    if (entry.manifest) countExtra('manifest', seq);
    if (entry.released) countExtra('released', seq);
    addHash(entry.leaf);
  }

  function addRegister(document: JsonObject): void {
    const register = readRegister(document, []);
    tree.checkAgainst(register.checkpoint);
    if (hmacKey && hmac?.ok !== false) hmac = checkHmac(register.hmac, hmacKey);
    registered.add(register.contents.session?.id ?? '');
    countExtra('register', frontier.size - 1);
  }

  function addOtherLine(line: Uint8Array): void {
    const value = parseLine(line, `The line after event ${frontier.size - 1}`);
    if ('seal' in value) seal = value;
    else if ('register' in value) addRegister(value);
    else if ('checkpoint' in value) {
      const text = shaped(files.checkpointLine, value, 'A line').checkpoint;
      tree.passBy(text);
      countExtra('checkpoint', frontier.size - 1, text);
    } else addEntry(shaped(files.entry, value, `The entry of event ${frontier.size}`));
  }

  function add(piece: Piece): void {
    if (seal) fail('format', 'There is more after the seal, which must be the last line.');
    if (!ArrayBuffer.isView(piece)) return addRun(piece);
    const written = findWritten(piece, 0, piece.length);
    const shown = written && openWritten(written);
    if (!shown) return addOtherLine(piece);
    addEvent(shown, written.leaf);
    addHash(written.leaf);
  }

  function checkSeal(): string[] {
    if (frontier.size < checkpoint.size) {
      failAt('complete', frontier.size, `is missing: the file should hold ${checkpoint.size}.`);
    }
    tree.checkAgainst(checkpoint);
    if (!seal) fail('complete', 'The file is cut short: its last line, the seal, is missing.');
    const sealed = shaped(files.exportSeal, seal, 'The seal');
    canonical([header, sealed]);
    if (!isSignedBy(tree.publicKey(), sealStatement(header, sealed.seal), sealed.signature)) {
      fail('signature', 'The header or the seal was changed after it was signed.');
    }
    if (sealed.seal.lasting !== lasting.length) {
      fail('complete', 'An event that never expires has lost its body.');
    }
    if (sealed.seal.extras !== extras) {
      fail(
        'complete',
        'A checkpoint, a register or an attached card was changed, dropped or added.',
      );
    }
    return sealed.seal.withoutRegister;
  }

  function finish(checks: Check[]) {
    const withoutRegister = checkSeal();
    const isBundle = header.format === files.BUNDLE_FORMAT;
    const notes = story.notes();
    if (prunedBefore > 0) notes.push(`Retention removed the bodies before event ${prunedBefore}.`);
    if (isBundle) {
      registered = registered.union(new Set(withoutRegister));
      const [missing] = sessions.difference(registered);
      if (missing) fail('registers', `Session ${missing} has no register.`);
      notes.push(`This bundle shows events ${from} to ${to - 1}, and others only by their hashes.`);
      notes.push(
        ...withoutRegister.map((id) => `Session ${id} is too old or long for a register.`),
      );
    } else if (from > prunedBefore || to < checkpoint.size) {
      const seq = from > prunedBefore ? prunedBefore : to;
      failAt('complete', seq, 'is left out, and no retention event accounts for that.');
    }
    if (integrityOnly) notes.push('Only integrity was checked: neither the names nor the story.');

    checks.push(
      passed('format', `It is ${isBundle ? 'a bundle' : 'the log'} of workspace ${workspace}.`),
      passed('events', `${counted(to - from, 'event')} match their hashes.`),
      passed(
        'inclusion',
        `The tree matches ${counted(counts.checkpoint, 'checkpoint')}, and the last is signed over all of it.`,
      ),
      passed('complete', `All ${counted(checkpoint.size, 'position')} are accounted for.`),
      ...(integrityOnly ? [] : story.checks()),
      ...(isBundle
        ? [passed('registers', `${counted(counts.register, 'register')} checked.`)]
        : []),
      passed('signature', 'The key that the file names signed all of it.'),
      ...(hmac ? [hmac] : []),
    );
    const contents: Contents = {
      workspace,
      checkpoint: header.checkpoint,
      size: checkpoint.size,
      keys: withSigned(tree.keys, exports),
      forks: tree.forks,
      notes,
      users: story.users(),
      exposure: integrityOnly ? undefined : exposure.result(),
      ...timeline.result(),
    };
    return { contents, checkpoint, roots };
  }

  return { add, finish };
}
