import { isJsonObject, type Json, type JsonObject } from '../../contract/json.ts';
import { foldName } from '../../contract/names.ts';
import type { Condition } from '../../contract/policy.ts';

type Value = Json | undefined;
export type InputTest = (input: JsonObject) => boolean;

/** What a path names in a stranger's input: one value, or one for each item under a `*`. */
function valuesAt(value: Value, path: string[], depth = 0): Value[] {
  const key = path[depth];
  if (key === undefined) return [value];
  if (key === '*' && Array.isArray(value) && value.length > 0) {
    return value.flatMap((item) => valuesAt(item, path, depth + 1));
  }
  const isPresent = isJsonObject(value) && Object.hasOwn(value, key);
  return isPresent ? valuesAt(value[key], path, depth + 1) : [undefined];
}

function valueTest(
  condition: Condition,
  spell: (text: string) => string,
): (value: Value) => boolean {
  const mismatch = (expected: string) => new TypeError(`${condition.argument} is not ${expected}`);
  switch (condition.is) {
    case 'present':
    case 'absent':
      return (value) => (value === undefined) === (condition.is === 'absent');
    case 'one_of':
    case 'none_of': {
      const spelled = (value: Value) => (typeof value === 'string' ? spell(value) : value);
      const types = new Set(condition.values.map((value) => typeof value));
      const listed = new Set(condition.values.map(spelled));
      return (value) => {
        if (typeof value === 'object' && value !== null) throw mismatch('a single value');
        // Such as a source's id, where the rule lists names: it may well be one of them.
        const isForeign = value !== undefined && value !== null && !types.has(typeof value);
        if (isForeign && spell === foldName) throw mismatch('of a type that the rule lists');
        return listed.has(spelled(value)) === (condition.is === 'one_of');
      };
    }
    case 'starting_with': {
      const prefix = spell(condition.value);
      return (value) => {
        if (value !== undefined && typeof value !== 'string') throw mismatch('text');
        return value !== undefined && spell(value).startsWith(prefix);
      };
    }
    case 'above':
    case 'below':
      return (value) => {
        if (value === undefined) return false;
        if (typeof value !== 'number') throw mismatch('a number');
        return condition.is === 'above' ? value > condition.value : value < condition.value;
      };
  }
}

/**
 * Doubt always counts against the caller. Conditions that `permit` must hold for every item of a
 * list; those that `restrict` hold if any item does. A name in another case or Unicode form is read
 * whichever way permits less. The test throws on a value of the wrong type.
 */
export function compileConditions(
  conditions: readonly Condition[] | undefined,
  stance: 'permit' | 'restrict',
): InputTest {
  const tests = (conditions ?? []).map((condition): InputTest => {
    const path = condition.argument.split('.');
    const folds = (stance === 'restrict') !== (condition.is === 'none_of');
    const test = valueTest(condition, folds ? foldName : (text) => text);
    if (stance === 'permit') return (input) => valuesAt(input, path).every(test);
    return (input) => valuesAt(input, path).some(test);
  });
  return (input) => tests.every((test) => test(input));
}
