import { z } from 'zod';
import type { Step } from '../../gateway/contract/action.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import { isJsonObject, type JsonObject } from '../../gateway/contract/json.ts';
import { propertyName, typeName } from '../../gateway/contract/knowledge/ontology.ts';
import { jsonGbnf } from '../engine/json-gbnf.ts';
import { jsonSignature } from '../engine/json-signature.ts';
import type { Ontology } from './vocabulary.ts';

/** How the model is asked for any operation's input. Only this one schema is ever in its window. */
export function inputRequest(name: string, { types }: Ontology): { text: string; gbnf: string } {
  const operation = catalog.get(name);
  if (!operation) throw new TypeError(`${name} is not in the catalog.`);
  const schema = z.toJSONSchema(operation.input, { io: 'input' });
  delete schema.properties?.kb;
  const live = new Map([
    [typeName.description, types.map((type) => type.name)],
    [
      propertyName.description,
      [...new Set(types.flatMap((type) => type.properties.map((one) => one.name)))],
    ],
  ]);
  return {
    text: `${operation.summary} Write the input as JSON:\n${jsonSignature(schema)}`,
    gbnf: jsonGbnf(schema, ({ description }) => live.get(description)),
  };
}

/** The model never names the knowledgebase: its session has only one. */
export function onKb(kb: string, { operation, input }: Step): Step {
  if (operation !== 'plan.submit' || !Array.isArray(input.steps))
    return { operation, input: { ...input, kb } };
  const steps = input.steps.map((step): JsonObject | typeof step =>
    isJsonObject(step) && isJsonObject(step.input)
      ? { ...step, input: { ...step.input, kb } }
      : step,
  );
  return { operation, input: { steps } };
}
