import { z } from 'zod';
import type { Json } from '../contract/json.ts';

export type Schema = z.core.JSONSchema.JSONSchema;

const schemas = new WeakMap<z.ZodType, Schema>();

export function schemaOf(input: z.ZodType): Schema {
  const schema =
    schemas.get(input) ?? z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  schemas.set(input, schema);
  return schema;
}

export function branchesOf(schema: Schema): Schema[] {
  const { anyOf, oneOf, type } = schema;
  if (Array.isArray(type)) return type.map((one) => ({ ...schema, type: one }));
  return (anyOf ?? oneOf)?.flatMap(branchesOf) ?? [schema];
}

export function childOf(schema: Schema, key: string): Schema | undefined {
  const { type, properties = {}, additionalProperties = true, items = true } = schema;
  if (type === undefined) return {};
  if (type !== (key === '*' ? 'array' : 'object')) return undefined;
  const named = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
  const child = key === '*' ? items : named;
  if (typeof child === 'boolean') return child ? {} : undefined;
  return Array.isArray(child) ? undefined : child;
}

/** Every shape that an argument can have, across the unions on the way to it. */
export function schemasAt(schema: Schema, [key, ...rest]: string[]): Schema[] {
  if (key === undefined) return branchesOf(schema);
  return branchesOf(schema).flatMap((branch) => {
    const child = childOf(branch, key);
    return child ? schemasAt(child, rest) : [];
  });
}

export function fits({ type, const: only, enum: listed }: Schema, value: Json): boolean {
  if (only !== undefined) return only === value;
  if (listed) return listed.some((item) => item === value);
  const own = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  return type === undefined || type === own || (type === 'integer' && Number.isInteger(value));
}
