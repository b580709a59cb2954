import { z } from 'zod';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Does not walk the value: the gate has already checked a proposal's depth and contents. */
export const jsonObject = z
  .record(z.string(), z.unknown())
  .describe('Any JSON object') as z.ZodType<JsonObject, JsonObject>;

export const cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export type Cell = z.infer<typeof cell>;
