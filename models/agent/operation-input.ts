import { z } from 'zod';
import type { Step } from '../../gateway/contract/action.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import { isJsonObject, type JsonObject } from '../../gateway/contract/json.ts';
import { propertyName, typeName } from '../../gateway/contract/knowledge/ontology.ts';
import { jsonGbnf } from '../engine/json-gbnf.ts';
import { jsonSignature } from '../engine/json-signature.ts';
import type { ReviewedTool } from './outside-tools.ts';
import type { Ontology } from './vocabulary.ts';

type Schema = z.core.JSONSchema.JSONSchema;

function asking(summary: string, schema: Schema): string {
  return `${summary} Write the input as JSON:\n${jsonSignature(schema)}`;
}

/** How the model is asked for any operation's input. Only this one schema is ever in its window. */
export function inputRequest(name: string, { types }: Ontology, outside: ReviewedTool[]) {
  const tool = outside.find(({ operation }) => operation === name);
  if (tool) {
    const schema = tool.input as Schema;
    return { text: asking(JSON.stringify(tool.summary), schema), gbnf: jsonGbnf(schema) };
  }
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
    text: asking(operation.summary, schema),
    gbnf: jsonGbnf(schema, ({ description }) => live.get(description)),
  };
}

/** The model never names the knowledgebase: its session has only one. An outside tool has none. */
export function onKb(kb: string, { operation, input }: Step): Step {
  if (!catalog.has(operation)) return { operation, input };
  if (operation !== 'plan.submit' || !Array.isArray(input.steps))
    return { operation, input: { ...input, kb } };
  const steps = input.steps.map((step): JsonObject | typeof step =>
    isJsonObject(step) && typeof step.operation === 'string' && isJsonObject(step.input)
      ? { ...step, ...onKb(kb, { operation: step.operation, input: step.input }) }
      : step,
  );
  return { operation, input: { steps } };
}
