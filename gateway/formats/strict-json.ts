import { SallyportError, toErrorBody } from '../contract/errors.ts';
import { JSON_LIMITS } from '../contract/limits.ts';

/** In text that is known to be JSON: a string with its colon if it is a key, a bracket, a number. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;
const UTF8 = new TextDecoder('utf-8', { fatal: true });

/**
 * Parses a stranger's JSON, refusing whatever two parsers could read differently (RFC 7493):
 * bytes that are not UTF-8, a repeated key, and a number that would be changed on the way in.
 */
export function parseStrictJson(source: string | Uint8Array, subject: string): unknown {
  try {
    const text = typeof source === 'string' ? source : UTF8.decode(source);
    const value: unknown = JSON.parse(text);
    refuseAmbiguity(text);
    return value;
  } catch (cause) {
    const reason = toErrorBody(cause).message;
    throw new SallyportError('invalid_input', `${subject} is not valid JSON. ${reason}.`, {
      cause,
    });
  }
}

function refuseAmbiguity(text: string): void {
  const open: (Set<string> | undefined)[] = [];
  for (const [token, quoted, colon] of text.matchAll(TOKEN)) {
    if (open.length > JSON_LIMITS.depth) throw new Error('It is nested too deeply');
    if (token === '{') open.push(new Set());
    else if (token === '[') open.push(undefined);
    else if (token === '}' || token === ']') open.pop();
    else if (quoted === undefined) refuseInexact(token);
    else if (colon) {
      const key = quoted.includes('\\') ? `"${JSON.parse(quoted)}"` : quoted;
      const keys = open.at(-1);
      if (keys?.has(key)) throw new Error(`The key ${quoted.slice(0, 100)} appears twice`);
      keys?.add(key);
    }
  }
}

function refuseInexact(literal: string): void {
  const value = Number(literal);
  if (Number.isFinite(value) && (!LONG_INTEGER.test(literal) || String(value) === literal)) return;
  throw new Error(`The number ${literal.slice(0, 100)} is too large to keep; write it as a string`);
}
