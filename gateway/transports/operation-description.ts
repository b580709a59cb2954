import { z } from 'zod';
import type { Operation } from '../contract/operation.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Many validators fail on `\p{…}`, or misread it as letters. The gate still checks these. */
function dropUnicodePatterns({ jsonSchema }: { jsonSchema: JsonSchema }): void {
  const usesClasses = ({ pattern }: JsonSchema) => pattern?.includes('\\p{');
  if (usesClasses(jsonSchema)) delete jsonSchema.pattern;
  if (jsonSchema.allOf) jsonSchema.allOf = jsonSchema.allOf.filter((part) => !usesClasses(part));
  if (jsonSchema.allOf?.length === 0) delete jsonSchema.allOf;
}

/** `input` shows what may be sent, where a field with a default is optional. */
export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override: dropUnicodePatterns,
  });
  return rest;
}

/** A catalog entry as plain data, for the CLI, MCP, OpenAPI and the reference page. */
export function describeOperation(name: string, operation: Operation) {
  const { summary, kind, tier, roles, scope, commitClass, idempotent, reversible } = operation;
  return {
    name,
    summary,
    kind,
    tier,
    roles,
    scope,
    commitClass,
    idempotent,
    reversible,
    input: jsonSchemaOf(operation.input, 'input'),
    result: jsonSchemaOf(operation.result, 'output'),
  };
}
