/** Any character that JSON escapes, or half of a surrogate pair. */
const NOT_PLAIN = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;

function quote(text: string): string {
  if (!NOT_PLAIN.test(text)) return `"${text}"`;
  if (!text.isWellFormed()) throw new TypeError('Lone surrogate is not allowed');
  return JSON.stringify(text);
}

/** An object's keys in order, each with the text before its value: as the first, and after another. */
type Members = { key: string; first: string; later: string }[];

/** The lists of keys that have been met, as a tree with one key on each edge. */
interface Shape {
  next: Map<string, Shape>;
  members?: Members;
}

const MOST_SHAPES = 5000;
const MOST_KEYS = 32;
const LONGEST_KEY = 64;
const shapes: Shape = { next: new Map() };
let shapeCount = 0;

function sortMembers(keys: string[]): Members {
  return keys.sort().map((key) => {
    const first = `${quote(key)}:`;
    return { key, first, later: `,${first}` };
  });
}

/** Sorting and quoting keys is most of the work, and the same few lists come again and again. */
function membersOf(keys: string[]): Members {
  if (keys.length > MOST_KEYS) return sortMembers(keys);
  if (shapeCount > MOST_SHAPES) {
    shapes.next.clear();
    shapeCount = 0;
  }
  let shape = shapes;
  for (const key of keys) {
    let next = shape.next.get(key);
    if (!next) {
      if (key.length > LONGEST_KEY) return sortMembers(keys);
      shape.next.set(key, (next = { next: new Map() }));
      shapeCount += 1;
    }
    shape = next;
  }
  return (shape.members ??= sortMembers(keys));
}

function objectText(object: Record<string, unknown>): string {
  let text = '';
  for (const { key, first, later } of membersOf(Object.keys(object))) {
    const value = object[key];
    if (value !== undefined) text += (text ? later : first) + canonicalJson(value);
  }
  return `{${text}}`;
}

/**
 * RFC 8785. Throws on a lone surrogate, a number that is not finite, and whatever is not JSON. Every
 * logged call takes four of these, so it is written for speed and tested against `canonicalize`.
 */
export function canonicalJson(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (value === null || typeof value === 'boolean') return String(value);
  if (typeof value === 'number' && Number.isFinite(value)) return String(value);
  if (typeof value !== 'object' || typeof (value as { toJSON?: unknown }).toJSON === 'function') {
    throw new TypeError('Only JSON values have a canonical form');
  }
  if (!Array.isArray(value)) return objectText(value as Record<string, unknown>);
  let text = '';
  for (const item of value) text += `${text && ','}${canonicalJson(item ?? null)}`;
  return `[${text}]`;
}
