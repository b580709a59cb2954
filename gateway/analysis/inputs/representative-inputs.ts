import { isJsonObject, type Json, type JsonObject } from '../../contract/json.ts';
import { ANALYSIS_LIMITS } from '../../contract/limits.ts';
import type { Operation } from '../../contract/operation.ts';
import type { Condition } from '../../contract/policy.ts';
import { schemaOf, schemasAt } from '../../formats/input-shapes.ts';
import { sampleInput, type Choice } from './sample-input.ts';
import { answersTo, tellingValues, uniqueBy } from './telling-values.ts';

export interface Inputs {
  inputs: JsonObject[];
  /** The arguments that were varied. */
  varied: string[];
  /** Why these may not stand for every input. */
  gap?: string;
}

/** Notes the path of every argument that is looked at. */
function watched<T>(value: T, path: string[], seen: Set<string>): T {
  if (typeof value !== 'object' || value === null) return value;
  return new Proxy(value, {
    get(target, key) {
      const found: unknown = Reflect.get(target, key);
      const isItem = Array.isArray(target) && typeof key === 'string' && /^\d+$/.test(key);
      if (typeof key !== 'string' || (Array.isArray(target) && !isItem)) return found;
      const next = [...path, isItem ? '*' : key];
      if (!isItem) seen.add(next.join('.'));
      return watched(found, next, seen);
    },
  });
}

function classOf(operation: Operation, input: JsonObject): string {
  try {
    return operation.escalate?.(input) ?? '';
  } catch {
    return 'rule_error';
  }
}

function validInput(operation: Operation, candidate: unknown): JsonObject[] {
  const { data } = operation.input.safeParse(candidate);
  return isJsonObject(data) ? [data] : [];
}

function choicesFor(operation: Operation, argument: string, conditions: Condition[]): Choice[] {
  const path = argument.split('.');
  const schema = schemaOf(operation.input);
  const shapes = schemasAt(schema, path);
  if (shapes.length === 0) return [{ path, value: undefined }];
  const listed = shapes.flatMap((shape): Json[] => {
    if (shape.type === 'boolean') return [true, false];
    return shape.const === undefined ? (shape.enum ?? []) : [shape.const];
  });
  const samples = shapes.map((shape) => sampleInput(shape, [], path.at(-1)));
  const answers = answersTo(conditions);
  const candidates = [undefined, ...listed, ...samples, ...tellingValues(conditions)].flatMap(
    (value) =>
      validInput(operation, sampleInput(schema, [{ path, value }])).map((input) => {
        // A value that the schema lists may decide which other arguments there can be.
        const own = value !== undefined && listed.includes(value) ? JSON.stringify(value) : '';
        return { value, kind: `${answers(input)} ${value === undefined} ${own}` };
      }),
  );
  return uniqueBy(candidates, ({ kind }) => kind).map(({ value }) => ({ path, value }));
}

/** `escalate` may treat a list of unlike items as it treats neither item alone. */
function mixtures(operation: Operation, inputs: JsonObject[]): JsonObject[] {
  const others = uniqueBy(inputs, (input) => classOf(operation, input));
  return inputs.flatMap((input) =>
    others.flatMap((other) => {
      if (classOf(operation, other) === classOf(operation, input)) return [];
      const mixed = Object.entries(input).map(([key, value]) => {
        const more = other[key];
        return [key, Array.isArray(value) && Array.isArray(more) ? [...value, ...more] : value];
      });
      return validInput(operation, Object.fromEntries(mixed));
    }),
  );
}

/**
 * One valid input for each combination of answers that the conditions, and the operation's own
 * `escalate`, can give. `fixed` arguments are not varied.
 */
export function representativeInputs(
  operation: Operation,
  allConditions: readonly Condition[],
  fixed: JsonObject,
): Inputs {
  const schema = schemaOf(operation.input);
  const conditions = uniqueBy(allConditions, (condition) => JSON.stringify(condition));
  const byArgument = Map.groupBy(conditions, ({ argument }) => argument);
  const answers = answersTo(conditions);
  const kindOf = (input: JsonObject) => `${answers(input)} ${classOf(operation, input)}`;
  const given = Object.entries(fixed)
    .filter(([key]) => schema.properties?.[key] !== undefined)
    .map(([key, value]) => ({ path: [key], value }));

  const wanted = new Set(byArgument.keys());
  const done = new Set(given.map(({ path }) => path.join('.')));
  const varied: string[] = [];
  let combinations: Choice[][] = [given];
  let inputs: JsonObject[];
  let gap: string | undefined;
  do {
    for (const argument of wanted.difference(done)) {
      done.add(argument);
      const isKb = argument === 'kb' && fixed.kb !== undefined;
      const choices = isKb
        ? [undefined, fixed.kb].map((value) => ({ path: ['kb'], value }))
        : choicesFor(operation, argument, byArgument.get(argument) ?? []);
      if (combinations.length * choices.length > ANALYSIS_LIMITS.inputsPerOperation) {
        gap = `has over ${ANALYSIS_LIMITS.inputsPerOperation} kinds of input; not all were tried`;
      } else if (choices.length > 0) {
        varied.push(argument);
        combinations = combinations.flatMap((rest) => choices.map((one) => [...rest, one]));
      }
    }
    inputs = combinations.flatMap((choices) => validInput(operation, sampleInput(schema, choices)));
    if (operation.escalate)
      for (const input of inputs) classOf(operation, watched(input, [], wanted));
  } while (!wanted.isSubsetOf(done));

  inputs = uniqueBy(inputs, kindOf);
  if (operation.escalate) inputs = uniqueBy([...inputs, ...mixtures(operation, inputs)], kindOf);
  const classes = new Set(inputs.map((input) => classOf(operation, input)));
  const missed = operation.escalatesTo?.find((commitClass) => !classes.has(commitClass));
  if (missed !== undefined) gap ??= `was given no input of the class ${missed}`;
  if (inputs.length === 0) gap = 'could not be given a valid input';
  return { inputs, varied, gap };
}
