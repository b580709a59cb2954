import type { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;
type MaybeSchema = Schema | boolean | undefined;

/** Counted repetitions are unrolled by llama.cpp, so larger bounds are left to validation. */
const MOST_REPEATS = 100;

const COMMON = String.raw`
value ::= object | array | string | number | boolean | null
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
array ::= "[" (value (", " value)*)? "]"
string ::= "\"" character* "\""
character ::= [^"\\\x00-\x1f] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})
natural ::= "0" | [1-9] [0-9]{0,14}
integer ::= "-"? natural
number ::= integer ("." [0-9]{1,15})? ([eE] [-+]? [0-9]{1,2})?
boolean ::= "true" | "false"
null ::= "null"`;

/** GBNF for exactly this text. */
export function quoted(text: string): string {
  const escape = (character: string) =>
    `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `"${text.replace(/["\\]|[^ -\u{10ffff}]/gu, escape)}"`;
}

function repeats(least: number, most = Infinity): string {
  return `{${Math.min(least, MOST_REPEATS)},${most > MOST_REPEATS ? '' : most}}`;
}

/**
 * A grammar for the JSON values of a schema. The library's own makes every property required and
 * reads a union as `null`. Patterns, formats and numeric bounds are not expressed: whoever takes the
 * value validates it. `valuesFor` narrows a string to the names that exist.
 */
export function jsonGbnf(
  root: Schema,
  valuesFor?: (schema: Schema) => string[] | undefined,
): string {
  const rules = new Map<string, string>();

  function rule(body: string): string {
    const name = rules.get(body) ?? `r${rules.size}`;
    rules.set(body, name);
    return name;
  }

  const anyOf = (options: string[]) => rule(options.join(' | '));
  const exactly = (values: unknown[]) =>
    anyOf(values.map((value) => quoted(JSON.stringify(value))));

  function object({ properties, required = [], additionalProperties }: Schema): string {
    if (!properties) {
      const member = `string ": " ${convert(additionalProperties)}`;
      return rule(`"{" (${member} (", " ${member})*)? "}"`);
    }
    // Built from the last member back: what may come first, and what may follow an earlier member.
    let first = '"}"';
    let later = '"}"';
    for (const [key, schema] of Object.entries(properties).toReversed()) {
      const member = `${quoted(`${JSON.stringify(key)}: `)} ${convert(schema)} ${later}`;
      const isOptional = !required.includes(key);
      first = anyOf(isOptional ? [member, first] : [member]);
      later = anyOf(isOptional ? [`", " ${member}`, later] : [`", " ${member}`]);
    }
    return rule(`"{" ${first}`);
  }

  function array({ items, minItems = 0, maxItems = Infinity }: Schema): string {
    if (maxItems === 0) return '"[]"';
    const item = Array.isArray(items) ? 'value' : convert(items);
    const list = `${item} (", " ${item})${repeats(Math.max(0, minItems - 1), maxItems - 1)}`;
    return rule(`"[" (${list})${minItems > 0 ? '' : '?'} "]"`);
  }

  function convert(schema: MaybeSchema): string {
    if (typeof schema !== 'object') return 'value';
    const options = schema.anyOf ?? schema.oneOf;
    const types: unknown = schema.type;
    if (options) return anyOf(options.map(convert));
    if (Array.isArray(types))
      return anyOf(types.map((type: Schema['type']) => convert({ ...schema, type })));
    if ('const' in schema) return exactly([schema.const]);
    const values = schema.enum ?? valuesFor?.(schema);
    if (values?.length) return exactly(values);
    if (types === 'object') return object(schema);
    if (types === 'array') return array(schema);
    if (types === 'string' && schema.minLength) return rule('"\\"" character+ "\\""');
    if (types === 'integer' && (schema.minimum ?? -1) >= 0) return 'natural';
    return typeof types === 'string' ? types : 'value';
  }

  const start = convert(root);
  return [
    `root ::= ${start}`,
    ...[...rules].map(([body, name]) => `${name} ::= ${body}`),
    COMMON,
  ].join('\n');
}
