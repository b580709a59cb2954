import type { Cell, JsonObject } from '../../contract/json.ts';
import { foldName } from '../../contract/names.ts';
import type { Condition } from '../../contract/policy.ts';
import { compileConditions, type InputTest } from '../../kernel/policy/conditions.ts';
import { SAMPLE } from './sample-input.ts';

/** Text that starts with `prefix`, and that no longer constant equals or is a prefix of. */
function unusedAfter(prefix: string, texts: string[]): string {
  const start = foldName(prefix);
  const taken = new Set(texts.filter((text) => text.startsWith(start)).map((t) => t[start.length]));
  if (!taken.has(SAMPLE.name[0])) return prefix + SAMPLE.name;
  if (!taken.has(SAMPLE.unused[0])) return prefix + SAMPLE.unused;
  // Ideographs have no case and no other form, and there are more of them than any list holds.
  let code = 0x4e00;
  while (taken.has(String.fromCharCode(code))) code += 1;
  return prefix + String.fromCharCode(code);
}

/** Values on each side of every line that the conditions draw through one argument. */
export function tellingValues(conditions: readonly Condition[]): Cell[] {
  const constants = conditions.flatMap((condition): Cell[] => {
    if ('values' in condition) return condition.values;
    return 'value' in condition ? [condition.value] : [];
  });
  const texts = constants.filter((value) => typeof value === 'string').map(foldName);
  const prefixes = conditions.flatMap((c) => (c.is === 'starting_with' ? [c.value] : []));
  const numbers = constants.filter((value) => typeof value === 'number').sort((a, b) => a - b);
  const neighbours = numbers.flatMap((value, at) => [
    Math.ceil(value) - 1,
    Math.floor(value) + 1,
    (value + (numbers[at + 1] ?? value)) / 2,
  ]);
  const unused = [...new Set([...prefixes, ''])].map((prefix) => unusedAfter(prefix, texts));
  return [...new Set([...unused, ...constants, ...neighbours])];
}

function answer(test: InputTest, input: JsonObject): number {
  try {
    return Number(test(input));
  } catch {
    return 2;
  }
}

/** Two inputs with the same answers are the same to every rule, grant and action that asks. */
export function answersTo(conditions: readonly Condition[]): (input: JsonObject) => string {
  const tests = conditions.flatMap((condition) => [
    compileConditions([condition], 'permit'),
    compileConditions([condition], 'restrict'),
  ]);
  return (input) => tests.map((test) => answer(test, input)).join('');
}

export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  const first = new Map<string, T>();
  for (const item of items) {
    const key = keyOf(item);
    if (!first.has(key)) first.set(key, item);
  }
  return [...first.values()];
}
