import { isJsonObject, type Json } from '../../contract/json.ts';
import { branchesOf, childOf, fits, type Schema } from '../../formats/input-shapes.ts';

/** One argument's value, or its absence. */
export interface Choice {
  path: string[];
  value: Json | undefined;
}

/** What samples call things. A replay's scratch workspace has all of these. */
export const SAMPLE = { name: 'sample', document: 'sample.txt', unused: 'unused' } as const;

/** By the argument's key, where the plain sample would not do. */
const SAMPLE_TEXTS = new Map<string, string>([
  ['to', SAMPLE.unused],
  ['name', SAMPLE.unused],
  ['source', SAMPLE.document],
]);

function under(choices: Choice[], key: string): Choice[] {
  return choices
    .filter(({ path }) => path[0] === key)
    .map(({ path, value }) => ({ path: path.slice(1), value }));
}

const isGiven = ({ value }: Choice) => value !== undefined;

function sampleObject(schema: Schema, choices: Choice[]): Json | undefined {
  const given = choices.filter(isGiven).flatMap(({ path }) => path.slice(0, 1));
  const entries: [string, Json][] = [];
  for (const key of new Set([...(schema.required ?? []), ...given])) {
    const child = childOf(schema, key);
    const value = child && sampleInput(child, under(choices, key), key);
    if (value === undefined) return undefined;
    entries.push([key, value]);
  }
  return Object.fromEntries(entries);
}

function sampleList(schema: Schema, choices: Choice[], key: string): Json | undefined {
  const child = childOf(schema, '*');
  const item = child && sampleInput(child, under(choices, '*'), key);
  if (item !== undefined) return Array.from({ length: schema.minItems || 1 }, () => item);
  return schema.minItems || choices.some(isGiven) ? undefined : [];
}

function sampleValue(schema: Schema, key: string): Json | undefined {
  if (schema.const !== undefined) return schema.const;
  if (schema.enum) return schema.enum[0];
  const { type, format, minimum = 1, maximum = Infinity } = schema;
  if (type === 'boolean') return true;
  if (type === 'null') return null;
  if (type === 'integer' || type === 'number') return Math.min(Math.max(minimum, 1), maximum);
  if (format === 'date-time') return new Date(0).toISOString();
  return (SAMPLE_TEXTS.get(key) ?? SAMPLE.name).slice(0, schema.maxLength);
}

function sampleBranch(schema: Schema, choices: Choice[], key: string): Json | undefined {
  const deeper = choices.filter(({ path }) => path.length > 0);
  const own = choices.find(({ path }) => path.length === 0);
  const isContainer = Array.isArray(own?.value) || isJsonObject(own?.value);
  if (own && !(isContainer && deeper.length > 0)) {
    return own.value !== undefined && fits(schema, own.value) ? own.value : undefined;
  }
  const next = deeper.find(isGiven)?.path[0];
  const type = schema.type ?? (next && (next === '*' ? 'array' : 'object'));
  if (type === 'object') return sampleObject(schema, deeper);
  if (type === 'array') return sampleList(schema, deeper, key);
  return next === undefined ? sampleValue(schema, key) : undefined;
}

/** A small value of the schema that has the chosen arguments, if there can be one. */
export function sampleInput(schema: Schema, choices: Choice[], key = ''): Json | undefined {
  for (const branch of branchesOf(schema)) {
    const value = sampleBranch(branch, choices, key);
    if (value !== undefined) return value;
  }
  return undefined;
}
