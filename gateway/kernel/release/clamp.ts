import { isJsonObject, type Json, type JsonObject } from '../../contract/json.ts';
import { RELEASE_LIMITS } from '../../contract/limits.ts';

const CUT_MARK = '…';

export function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

export function shorten(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const kept = text.slice(0, chars - CUT_MARK.length);
  return (kept.isWellFormed() ? kept : kept.slice(0, -1)) + CUT_MARK;
}

export interface Clamped {
  value: JsonObject;
  text: string;
  /** By the dotted path of each list that was cut. */
  cut: Record<string, { shown: number; total: number }>;
  shortenedFields: number;
}

interface Limits {
  chars: number;
  /** For lists at the top, which callers page through, and for lists inside their items. */
  items: number;
  innerItems: number;
}

function trimmed(root: JsonObject, { chars, items, innerItems }: Limits): Clamped {
  const cut: Clamped['cut'] = {};
  let shortenedFields = 0;

  function trimObject(object: JsonObject, prefix: string, limit: number): JsonObject {
    const entries = Object.entries(object);
    return Object.fromEntries(
      entries.map(([key, item]) => [key, trim(item ?? null, prefix + key, limit)]),
    );
  }

  function trim(value: Json, path: string, limit: number): Json {
    if (typeof value === 'string') {
      if (value.length > chars) shortenedFields += 1;
      return shorten(value, chars);
    }
    if (isJsonObject(value)) return trimObject(value, `${path}.`, limit);
    if (!Array.isArray(value)) return value;
    if (value.length > limit) cut[path] = { shown: limit, total: value.length };
    return value.slice(0, limit).map((item, index) => trim(item, `${path}.${index}`, innerItems));
  }

  const value = trimObject(root, '', items);
  return { value, text: JSON.stringify(value), cut, shortenedFields };
}

/** The largest whole number from `low` to `high` that fits, where every smaller one fits too. */
function largest(low: number, high: number, fits: (candidate: number) => boolean) {
  if (!fits(low)) return undefined;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * Fits a value into a number of bytes, always by structure, so that it stays valid JSON. It gives
 * up the least that it can: first items of the top lists, then of inner lists, then ends of text.
 */
export function clamp(value: JsonObject, bytes: number): Clamped {
  const text = JSON.stringify(value);
  if (text.length <= RELEASE_LIMITS.fieldChars && Buffer.byteLength(text) <= bytes) {
    return { value, text, cut: {}, shortenedFields: 0 };
  }
  const plain = JSON.parse(text) as JsonObject;
  const fits = (limits: Limits) => {
    const { text, cut } = trimmed(plain, limits);
    return Buffer.byteLength(text) + sizeOf(cut) <= bytes;
  };
  // No list that fits can have more items than there are bytes.
  const limits: Limits = { chars: RELEASE_LIMITS.fieldChars, items: bytes, innerItems: bytes };
  if (fits(limits)) return trimmed(plain, limits);
  for (const [name, least] of [
    ['items', 1],
    ['innerItems', 1],
    ['chars', 20],
  ] as const) {
    const found = largest(least, limits[name], (limit) => fits({ ...limits, [name]: limit }));
    limits[name] = found ?? least;
    if (found !== undefined) return trimmed(plain, limits);
  }
  const bare = { ...limits, items: 0 };
  return fits(bare) ? trimmed(plain, bare) : trimmed({}, bare);
}
