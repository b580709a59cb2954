import { sha256Base64 } from '#crypto';
import type { EventType } from '../contract/event.ts';
import { isJsonObject } from '../contract/json.ts';
import { commitmentTo, SALT_CHARS } from '../formats/commitment.ts';
import { HASH_CHARS, type Hash } from '../formats/merkle.ts';
import type { ShownEvent } from './report.ts';
import { isEvent } from './shapes.ts';
import { parseEvent, parseRepeated } from './written-json.ts';

// An entry as Sallyport writes it is in RFC 8785 form already, so its parts can be hashed where
// they lie. A line that is laid out otherwise, or has any fault, is left to `openEntry`.

const EVENT = '{"event":';
const LEAF = ',"leaf":"';
const NAMES = '","names":';
const END = '"}';
const SALT_TO_END = new RegExp(`^,"salt":"([A-Za-z0-9+/]{${SALT_CHARS}})"}$`);
const SALT_TO_END_CHARS = ',"salt":"'.length + SALT_CHARS + END.length;
const TYPE = '"type":"';
const SEQ = '"seq":';
const [QUOTE, ZERO] = [34, 48];
const UTF8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export interface WrittenEntry {
  bytes: Uint8Array;
  eventStart: number;
  eventEnd: number;
  lineEnd: number;
  leaf: Hash;
}

function holdsAt(bytes: Uint8Array, at: number, ascii: string): boolean {
  for (let index = 0; index < ascii.length; index += 1) {
    if (bytes[at + index] !== ascii.charCodeAt(index)) return false;
  }
  return true;
}

/** Looks at one telling byte first. Returns less than `start` if there is none. */
function lastIndexOf(bytes: Uint8Array, ascii: string, start: number, end: number): number {
  const telling = ascii.charCodeAt(2);
  let at = end - ascii.length;
  while (at >= start && !(bytes[at + 2] === telling && holdsAt(bytes, at, ascii))) at -= 1;
  return at;
}

/** For a part that mostly lies as far from the end as it did on the line before. */
function finderOf(ascii: string) {
  let distance = 0;
  return (bytes: Uint8Array, start: number, end: number): number => {
    const guess = end - ascii.length - distance;
    if (guess >= start && holdsAt(bytes, guess, ascii)) return guess;
    const at = lastIndexOf(bytes, ascii, start, end);
    if (at >= start) distance = end - ascii.length - at;
    return at;
  };
}

const findLeaf = finderOf(LEAF);
const findSeq = finderOf(SEQ);

/** Far cheaper than a Node buffer's own `subarray`. */
function view(bytes: Uint8Array, start: number, end: number): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}

/** Only for a line whose event matches its leaf hash. */
export function findWritten(
  bytes: Uint8Array,
  start: number,
  lineEnd: number,
): WrittenEntry | undefined {
  if (!holdsAt(bytes, start, EVENT)) return undefined;
  const eventStart = start + EVENT.length;
  const eventEnd = findLeaf(bytes, eventStart, lineEnd - HASH_CHARS - END.length);
  if (eventEnd < eventStart) return undefined;

  // The colon lends its place to the leaf's zero prefix, which saves copying the event.
  bytes[eventStart - 1] = 0;
  const leaf = sha256Base64(view(bytes, eventStart - 1, eventEnd));
  bytes[eventStart - 1] = EVENT.charCodeAt(EVENT.length - 1);

  const leafStart = eventEnd + LEAF.length;
  const leafEnd = leafStart + HASH_CHARS;
  const isBare = leafEnd + END.length === lineEnd;
  if (!holdsAt(bytes, leafStart, leaf) || !holdsAt(bytes, leafEnd, isBare ? END : NAMES))
    return undefined;
  return { bytes, eventStart, eventEnd, lineEnd, leaf };
}

export function typeOfWritten({ bytes, eventStart, eventEnd }: WrittenEntry): EventType {
  let at = lastIndexOf(bytes, TYPE, eventStart, eventEnd) + TYPE.length;
  if (holdsAt(bytes, at, 'call"')) return 'call';
  let type = '';
  for (; at < eventEnd && bytes[at] !== QUOTE; at += 1) type += String.fromCharCode(bytes[at] ?? 0);
  return type as EventType;
}

/** What the entry seems to claim, which whoever counts the entries must confirm. */
export function seqOfWritten({ bytes, eventStart, eventEnd }: WrittenEntry): number {
  const at = findSeq(bytes, eventStart, eventEnd);
  if (at < eventStart) return NaN;
  let seq = 0;
  for (let next = at + SEQ.length; ; next += 1) {
    const digit = (bytes[next] ?? 0) - ZERO;
    if (digit < 0 || digit > 9) return seq;
    seq = seq * 10 + digit;
  }
}

/** Throws unless only names and their salt follow the leaf. A second `event` could hide there. */
function parseBeside({ bytes, eventEnd, lineEnd }: WrittenEntry) {
  const namesStart = eventEnd + LEAF.length + HASH_CHARS + NAMES.length;
  if (namesStart > lineEnd) return undefined;
  const rest = UTF8.decode(view(bytes, namesStart, lineEnd));
  const namesText = rest.slice(0, -SALT_TO_END_CHARS);
  const salt = SALT_TO_END.exec(rest.slice(-SALT_TO_END_CHARS))?.[1];
  const names = parseRepeated(namesText);
  if (!salt || !isJsonObject(names)) throw new SyntaxError('It is laid out otherwise.');
  return { names, namesText, salt };
}

/** Whether every JSON parser would find in this line the event that was hashed, and no attachment. */
export function holdsNothingElse(written: WrittenEntry): boolean {
  try {
    parseBeside(written);
    return true;
  } catch {
    return false;
  }
}

export function openWritten(written: WrittenEntry): ShownEvent | undefined {
  try {
    const event = parseEvent(
      UTF8.decode(view(written.bytes, written.eventStart, written.eventEnd)),
    );
    const beside = parseBeside(written);
    const commitment = beside && commitmentTo(beside.salt, beside.namesText);
    if (!isEvent(event) || commitment !== event.commitments?.names) return undefined;
    return { event, names: beside?.names };
  } catch {
    return undefined;
  }
}
