import { z } from 'zod';

const known = new WeakMap<z.ZodType, z.ZodType>();

/** The same schema, compiled when it is first used. Each call meets three. */
export function compiled<Schema extends z.ZodType>(schema: Schema): Schema {
  if (!known.has(schema)) known.set(schema, z.compile(schema));
  return known.get(schema) as Schema;
}
