import { z } from 'zod';
import { isJsonObject, type Json, type JsonObject } from '../../gateway/contract/json.ts';
import { knowledgeOperations } from '../../gateway/contract/operations/knowledge.ts';
import { mayBeStep } from '../../gateway/formats/workflow-parameters.ts';

/** The part of JSON Schema that the catalog's inputs come to. */
export interface Schema {
  type?: string | string[];
  description?: string;
  const?: string;
  enum?: string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minItems?: number;
  oneOf?: Schema[];
}

/** The form of each step comes from the catalog, so the editor covers all that a step can say. */
export function stepSchemas(): Map<string, Schema> {
  const steps = Object.entries(knowledgeOperations).filter(([, operation]) => mayBeStep(operation));
  return new Map(
    steps.map(([name, { input, summary }]) => {
      const { properties: { kb, ...properties } = {}, required = [] } = z.toJSONSchema(
        input,
      ) as Schema;
      const own = required.filter((key) => key !== 'kb');
      return [name, { type: 'object', description: summary, properties, required: own }];
    }),
  );
}

export function blankObject({ properties = {}, required = [] }: Schema): JsonObject {
  return Object.fromEntries(required.map((key) => [key, blankOf(properties[key] ?? {})]));
}

export function blankOf(schema: Schema): Json {
  const { type, items = {}, oneOf: [first] = [] } = schema;
  if (first) return blankOf(first);
  if (type === 'object') return schema.properties ? blankObject(schema) : { '': '' };
  if (type === 'array')
    return items.oneOf || items.type
      ? Array.from({ length: schema.minItems ?? 1 }, () => blankOf(items))
      : [];
  if (type === 'boolean') return true;
  if (type === 'integer' || type === 'number') return 1;
  return schema.const ?? schema.enum?.[0] ?? '';
}

export function asObject(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}
