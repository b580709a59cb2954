import { isJsonObject, type Json, type JsonObject } from '../../contract/json.ts';
import { redact } from './redact-text.ts';

const JSON_ESCAPE = /\\(?:[nrtbf/\\]|u[0-9a-fA-F]{4})/g;

/** In JSON text a number may follow `\n`, and would look like the end of a word. */
export function redactEscaped(text: string): ReturnType<typeof redact> {
  const plain = redact(text);
  if (!text.includes('\\')) return plain;
  const decoded = plain.text.replace(JSON_ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string);
  const more = redact(decoded.toWellFormed());
  return more.count === 0 ? plain : { text: more.text, count: plain.count + more.count };
}

/** Redaction comes before the clamp, so that no number is cut into something it would miss. */
export function redacted(value: Json, tally: { redactions: number }): Json {
  if (typeof value === 'string') {
    const { text, count } = redactEscaped(value);
    tally.redactions += count;
    return text;
  }
  if (Array.isArray(value)) return value.map((inner) => redacted(inner, tally));
  if (!isJsonObject(value)) return value;
  const copy: JsonObject = { ...value };
  for (const [key, inner] of Object.entries(value)) {
    if (inner !== undefined) copy[key] = redacted(inner, tally);
  }
  return copy;
}
