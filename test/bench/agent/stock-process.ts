// The peer: the same model and operations, through node-llama-cpp's own chat session and functions.
import { LlamaChatSession } from 'node-llama-cpp';
import { z } from 'zod';
import { catalog } from '../../../gateway/contract/catalog.ts';
import { DRAWER_LIMITS } from '../../../gateway/contract/limits.ts';
import { typeInBrief } from '../../../models/agent/boot-context.ts';
import { look } from '../../../models/agent/gate.ts';
import { runJob } from '../../../models/run-job.ts';
import { stockSchema, withoutNulls } from './stock-schema.ts';

/** Only what the tasks need: a mode's whole tool set would not fit a small model's window. */
const TOOLS = {
  model: ['ontology.query', 'ontology.suggest', 'ontology.correct', 'document.search'],
  extract: ['extraction.enable', 'extraction.start'],
  monitor: ['monitor.save', 'dashboard.save', 'assistant.save'],
};

function functionsFor(turn, gate) {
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
        { description: summary, params: stockSchema(schema), handler },
      ];
    });
  return Object.fromEntries(entries);
}

await runJob(async (model, usage) => {
  const context = await model.createContext({ contextSize: { max: DRAWER_LIMITS.contextTokens } });
  const contextSequence = context.getSequence();
  const systemPrompt =
    'You work on a knowledgebase. Use the functions to answer questions about it and to change it.';
  let session;

  const converse = async (turn, gate) => {
    const { cause, kb } = turn;
    let text = cause.message ?? `The card is ${cause.decision.status}.`;
    if (turn.history) {
      session?.dispose({ disposeSequence: false });
      session = new LlamaChatSession({ contextSequence, systemPrompt });
      // After the functions, so that those stay in the cache from one task to the next.
      const { types } = (await look(gate, 'ontology.get', { kb })).result;
      text = `Tables:\n${types.map(typeInBrief).join('\n')}\n\n${text}`;
    }
    const before = contextSequence.tokenMeter.getState();
    try {
      await session.prompt(text, {
        functions: functionsFor(turn, gate),
        maxTokens: DRAWER_LIMITS.replyTokens,
        signal: gate.signal,
        onTextChunk: (piece) => gate.tell({ type: 'text', text: piece }),
      });
    } finally {
      const { usedInputTokens, usedOutputTokens } = contextSequence.tokenMeter.diff(before);
      Object.assign(usage, { promptTokens: usedInputTokens, generatedTokens: usedOutputTokens });
    }
  };

  async function extract(text, properties) {
    const nullable = ({ name, description }) => [name, { type: ['string', 'null'], description }];
    const schema = { type: 'object', properties: Object.fromEntries(properties.map(nullable)) };
    const grammar = await model.llama.createGrammarForJsonSchema(schema);
    const asked = `${text}\n\nCopy these from the text, as JSON: ${Object.keys(schema.properties)}`;
    const chat = new LlamaChatSession({ contextSequence });
    const json = await chat.prompt(asked, { grammar, maxTokens: DRAWER_LIMITS.replyTokens });
    return Object.values(grammar.parse(json));
  }
  return { converse, extract };
});
