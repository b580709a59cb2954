import type { EventType } from '../contract/event.ts';
import { isJsonObject } from '../contract/json.ts';
import { commitmentTo, SALT_CHARS } from '../formats/commitment.ts';
import { HASH_CHARS, hashLeaf } from '../formats/merkle.ts';
import type { ShownEvent } from './report.ts';
import { shapedEvent } from './shapes.ts';

// An entry as Sallyport writes it is in RFC 8785 form already, so its parts can be hashed where
// they lie. A line that is laid out otherwise, or has any fault, is left to `openEntry`.

const EVENT = '{"event":';
const LEAF = ',"leaf":"';
const NAMES = '","names":';
const SALT = ',"salt":"';
const END = '"}';
const TYPE = '"type":"';

export interface WrittenEntry {
  eventText: string;
  leaf: string;
  /** All that follows the leaf hash. */
  rest: string;
}

/** Only for a line whose event matches its leaf hash. */
export function splitWritten(line: string): WrittenEntry | undefined {
  if (!line.startsWith(EVENT)) return undefined;
  const eventEnd = line.indexOf(LEAF);
  const leafEnd = eventEnd + LEAF.length + HASH_CHARS;
  const eventText = line.slice(EVENT.length, eventEnd);
  const leaf = hashLeaf(eventText);
  if (line.slice(eventEnd + LEAF.length, leafEnd) !== leaf) return undefined;
  const rest = line.slice(leafEnd);
  return rest === END || rest.startsWith(NAMES) ? { eventText, leaf, rest } : undefined;
}

export function typeOfWritten({ eventText }: WrittenEntry): EventType {
  const start = eventText.lastIndexOf(TYPE) + TYPE.length;
  return eventText.slice(start, eventText.indexOf('"', start)) as EventType;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function openWritten(
  { eventText, rest }: WrittenEntry,
  seq: number,
): ShownEvent | undefined {
  const value = parsed(eventText);
  // A repeated key would not survive the round trip.
  if (JSON.stringify(value) !== eventText) return undefined;
  const event = shapedEvent(value, seq);
  const committed = event.commitments?.names;
  if (rest === END) return committed === undefined ? { event } : undefined;

  const saltStart = rest.length - END.length - SALT_CHARS;
  const namesEnd = saltStart - SALT.length;
  if (!rest.startsWith(SALT, namesEnd) || !rest.endsWith(END)) return undefined;
  const namesText = rest.slice(NAMES.length, namesEnd);
  if (commitmentTo(rest.slice(saltStart, -END.length), namesText) !== committed) return undefined;
  const names = parsed(namesText);
  return isJsonObject(names) ? { event, names } : undefined;
}
