// The peer: the same model and operations, through node-llama-cpp's own chat session and functions.
import { LlamaChatSession } from 'node-llama-cpp';
import { DRAWER_LIMITS } from '../../../gateway/contract/limits.ts';
import { runJob } from '../../../models/run-job.ts';
import { extractionFor, functionsFor, messageFor, SYSTEM_PROMPT } from './stock-prompt.ts';
import { stockSchema } from './stock-schema.ts';

await runJob(async (model, usage) => {
  const context = await model.createContext({ contextSize: { max: DRAWER_LIMITS.contextTokens } });
  const contextSequence = context.getSequence();
  let session;

  const converse = async (turn, gate) => {
    const text = await messageFor(turn, gate);
    if (turn.history) {
      session?.dispose({ disposeSequence: false });
      session = new LlamaChatSession({ contextSequence, systemPrompt: SYSTEM_PROMPT });
    }
    const before = contextSequence.tokenMeter.getState();
    try {
      await session.prompt(text, {
        functions: functionsFor(turn, gate, stockSchema),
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
    const { schema, asked } = extractionFor(text, properties);
    const grammar = await model.llama.createGrammarForJsonSchema(schema);
    const chat = new LlamaChatSession({ contextSequence });
    const json = await chat.prompt(asked, { grammar, maxTokens: DRAWER_LIMITS.replyTokens });
    return Object.values(grammar.parse(json));
  }
  return { converse, extract };
});
