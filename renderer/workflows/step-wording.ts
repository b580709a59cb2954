import { isJsonObject, type Json, type JsonObject } from '../../gateway/contract/json.ts';
import { parameterIn } from '../../gateway/formats/workflow-parameters.ts';
import { humanise } from '../text/format.ts';

/** `branch.create` becomes "Create branch". */
export function stepTitle(operation: string): string {
  return humanise(operation.split('.').toReversed().join(' '));
}

export function describeInput(value: Json | undefined, isNested = false): string {
  const parameter = parameterIn(value);
  if (parameter !== undefined) return `‹${parameter}›`;
  if (Array.isArray(value)) return value.map((item) => describeInput(item, true)).join(', ');
  if (!isJsonObject(value)) return value === null || value === '' ? 'empty' : String(value);
  const { kind, ...rest } = value;
  const settings = Object.entries(rest).map(
    ([key, inner]) => `${key}: ${describeInput(inner, true)}`,
  );
  const text = settings.join('; ');
  if (typeof kind === 'string') return `${humanise(kind)} (${text})`;
  return isNested ? `(${text})` : text;
}

/** One line for each setting of a step, and for each change in a list of them. */
export function linesOf(input: JsonObject = {}): string[] {
  return Object.entries(input).flatMap(([key, value]) =>
    Array.isArray(value) && value.every(isJsonObject)
      ? value.map((item) => describeInput(item))
      : `${humanise(key)}: ${describeInput(value, true)}`,
  );
}
