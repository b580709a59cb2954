import { type Cell, isJsonObject, type Json, type JsonObject } from '../contract/json.ts';
import type { Operation } from '../contract/operation.ts';

/** In a step's input, `{"$parameter": "name"}` stands for one whole value. */
export const PARAMETER_KEY = '$parameter';

/** The scope to run stands for the steps' scopes, so no step may need the scope to author. */
export function mayBeStep({ kind, scope }: Pick<Operation, 'kind' | 'scope'>): boolean {
  return kind === 'write' && scope === 'draft';
}

/** The parameter that a value of a step stands for, if it stands for one. */
export function parameterIn(value: unknown): string | undefined {
  if (!isJsonObject(value) || Object.keys(value).length !== 1) return undefined;
  const name = value[PARAMETER_KEY];
  return typeof name === 'string' ? name : undefined;
}

/** Replaces whole values, once. Text is never searched, so an argument cannot add to a step. */
export function fillParameters(input: JsonObject, valueOf: (name: string) => Cell): JsonObject {
  function fill(value: Json): Json {
    const name = parameterIn(value);
    if (name !== undefined) return valueOf(name);
    if (Array.isArray(value)) return value.map(fill);
    return isJsonObject(value) ? fillParameters(value, valueOf) : value;
  }
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [key, fill(value ?? null)]),
  );
}
