import { isDeepStrictEqual } from 'node:util';
import { isJsonObject } from '../../contract/json.ts';
import { world as worldSchema, type World } from '../../contract/world.ts';
import { invalidAt, parseAt, parseYamlFile, type TextFile, type YamlFile } from './yaml-file.ts';

export interface PlacedWorld extends World {
  /** `file:line` of a part of the world. */
  placeOf(...path: PropertyKey[]): string;
}

function has(value: unknown, [key, ...rest]: readonly PropertyKey[]): boolean {
  if (key === undefined) return true;
  if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return false;
  return has(Reflect.get(value, key), rest);
}

/** A later file may add to an entry, so that an imported file need not be edited. */
function merge(earlier: unknown, later: unknown, path: string[], file: YamlFile): unknown {
  if (earlier === undefined || isDeepStrictEqual(earlier, later)) return later;
  if (isJsonObject(earlier) && isJsonObject(later)) {
    const merged = new Map<string, unknown>(Object.entries(earlier));
    for (const [key, value] of Object.entries(later)) {
      merged.set(key, merge(merged.get(key), value, [...path, key], file));
    }
    return Object.fromEntries(merged);
  }
  if (path.length === 1 && Array.isArray(earlier) && Array.isArray(later)) {
    return [earlier, later].flat();
  }
  throw invalidAt(file.placeOf(path), `${path.join('.')} differs from an earlier file's.`);
}

export function readWorld(texts: readonly TextFile[]): PlacedWorld {
  const files = texts.map(parseYamlFile).filter(({ value }) => value !== null);
  let value: unknown = {};
  for (const file of files) {
    if (!isJsonObject(file.value)) {
      throw invalidAt(file.placeOf([]), 'A world is a map, with keys such as "operations".');
    }
    value = merge(value, file.value, [], file);
  }

  function placeOf(path: readonly PropertyKey[]): string {
    for (let length = path.length; length >= 0; length--) {
      const file = files.find((candidate) => has(candidate.value, path.slice(0, length)));
      if (file) return file.placeOf(path);
    }
    return 'the world';
  }

  return { ...parseAt(worldSchema, { value, placeOf }), placeOf: (...path) => placeOf(path) };
}

/** A stranger's `constructor` must name nothing. */
export function entryOf<T>(entries: Record<string, T> | undefined, name: string): T | undefined {
  return entries && Object.hasOwn(entries, name) ? entries[name] : undefined;
}
