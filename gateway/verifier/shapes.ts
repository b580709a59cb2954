import { z } from 'zod';
import { toErrorBody } from '../contract/errors.ts';
import { envelope, eventFields, type AuditEvent } from '../contract/event.ts';
import { isJsonObject } from '../contract/json.ts';
import { canonicalJson } from '../formats/canonical-json.ts';
import { fail, failAt } from './checks.ts';

const FIELDS = new Map<unknown, z.ZodRawShape>(Object.entries(eventFields));
const compiled = new Map<unknown, z.ZodType>();

/** Compiled when its type is first met, which makes each later check several times faster. */
function schemaOf(type: unknown): z.ZodType | undefined {
  const fields = compiled.has(type) ? undefined : FIELDS.get(type);
  if (fields)
    compiled.set(
      type,
      z.compile(z.strictObject({ ...envelope.shape, ...fields, type: z.string() })),
    );
  return compiled.get(type);
}

function firstProblem({ issues: [issue] }: z.ZodError): string {
  const where = issue?.path.length ? `${z.core.toDotPath(issue.path)}: ` : '';
  return `${where}${issue?.message}`.slice(0, 300);
}

/** Returns the stranger's own value, not zod's copy, which would lose a key named `__proto__`. */
export function shaped<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string) {
  const { error } = schema.safeParse(value);
  if (error) fail('format', `${subject} is not as the format says (${firstProblem(error)}).`);
  return value as z.output<Schema>;
}

export function isEvent(value: unknown): value is AuditEvent {
  const schema = isJsonObject(value) ? schemaOf(value.type) : undefined;
  return schema !== undefined && z.validate(schema, value);
}

export function shapedEvent(value: unknown, seq: number): AuditEvent {
  if (isEvent(value)) return value;
  const schema = isJsonObject(value) ? schemaOf(value.type) : undefined;
  if (!schema) failAt('format', seq, 'is of a type that this verifier does not know.');
  const { error } = schema.safeParse(value);
  if (error) failAt('format', seq, `is not as the format says (${firstProblem(error)}).`);
  return value as AuditEvent;
}

export function canonical(value: unknown): string {
  try {
    return canonicalJson(value);
  } catch (error) {
    fail('format', `The file holds a value with no RFC 8785 form: ${toErrorBody(error).message}.`);
  }
}
