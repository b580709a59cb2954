import { isJsonObject, type Json, type JsonObject } from '../../contract/json.ts';
import { redact } from '../redact.ts';

/** Redaction comes before the clamp, so that no number is cut into something it would miss. */
export function redacted(value: Json, tally: { redactions: number }): Json {
  if (typeof value === 'string') {
    const { text, count } = redact(value);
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
