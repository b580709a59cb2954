// What both peers are given: the operations as functions, and the tables in brief.
import { z } from 'zod';
import { catalog } from '../../../gateway/contract/catalog.ts';
import { typeInBrief } from '../../../models/agent/boot-context.ts';
import { look } from '../../../models/agent/gate.ts';
import { withoutNulls } from './stock-schema.ts';

export const SYSTEM_PROMPT =
  'You work on a knowledgebase. Use the functions to answer questions about it and to change it.';

/** Only what the tasks need: a mode's whole tool set would not fit a small model's window. */
const TOOLS = {
  model: ['ontology.query', 'ontology.suggest', 'ontology.correct', 'document.search'],
  extract: ['extraction.enable', 'extraction.start'],
  monitor: ['monitor.save', 'dashboard.save', 'workflow.save', 'assistant.save'],
};

export function functionsFor(turn, gate, adapt) {
  const entries = TOOLS[turn.mode]
    .filter((name) => catalog.has(name))
    .map((operation) => {
      const { summary, input } = catalog.get(operation);
      const schema = z.toJSONSchema(input, { io: 'input' });
      delete schema.properties.kb;
      if (!schema.required.includes('branch')) delete schema.properties.branch;
      async function handler(params) {
        gate.tell({ type: 'plan', text: `${operation} ${JSON.stringify(params)}` });
        const { status, result, error } = await gate.submit({
          operation,
          input: { ...withoutNulls(params), kb: turn.kb },
        });
        return { status, result, error };
      }
      return [
        operation.replace('.', '_'),
        { description: summary, params: adapt(schema), handler },
      ];
    });
  return Object.fromEntries(entries);
}

export async function messageFor({ cause, kb, history }, gate) {
  const text = cause.message ?? `The card is ${cause.decision.status}.`;
  if (!history) return text;
  // After the functions, so that those stay in the cache from one task to the next.
  const { types } = (await look(gate, 'ontology.get', { kb })).result;
  return `Tables:\n${types.map(typeInBrief).join('\n')}\n\n${text}`;
}

export function extractionFor(text, properties) {
  const nullable = ({ name, description }) => [name, { type: ['string', 'null'], description }];
  const schema = { type: 'object', properties: Object.fromEntries(properties.map(nullable)) };
  const names = Object.keys(schema.properties);
  return { schema, asked: `${text}\n\nCopy these from the text, as JSON: ${names}` };
}
