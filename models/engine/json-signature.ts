import type { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

function shape(schema: Schema | boolean | undefined, seen: Set<string>): string {
  if (typeof schema !== 'object') return 'any';
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return options.map((option) => shape(option, seen)).join(' | ');
  const values = 'const' in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  if (schema.type === 'array')
    return `[${Array.isArray(schema.items) ? 'any' : shape(schema.items, seen)}]`;
  if (!schema.properties) return [schema.type ?? 'any'].flat().join(' | ');

  const keys = Object.keys(schema.properties);
  const whole = JSON.stringify(schema.properties);
  if (keys.length > 2 && seen.has(whole)) return `{${keys.slice(0, 2).join(', ')}, … as above}`;
  seen.add(whole);
  const members = Object.entries(schema.properties).map(([key, member]) => {
    const note = typeof member === 'object' ? member.description : undefined;
    const isNew = note !== undefined && !seen.has(note) && seen.add(note);
    const mark = schema.required?.includes(key) ? '' : '?';
    return `${key}${mark}: ${shape(member, seen)}${isNew ? ` (${note})` : ''}`;
  });
  return `{${members.join(', ')}}`;
}

/** A schema as a model reads it best: like a type, with nothing said twice. */
export function jsonSignature(schema: Schema): string {
  return shape(schema, new Set());
}
