import { instructionsFor } from '../../../models/agent/instructions.ts';
import { createEngine } from '../../../models/engine/engine.ts';
import { openLlama, openWindow } from '../../../models/engine/load-model.ts';

const TOKENS = 60;
const ROUNDS = 7;
const WINDOW_TOKENS = 4096;
/** Keeps a model that was told to write commands from stopping after one. */
const opening = 'Once upon a time, in a lighthouse on a rock far out at sea, there lived';
const messages = [{ role: 'user', text: 'Write a long story about a lighthouse keeper.' }];

/** From the first token to the last, so that neither side's reading of the prompt counts. */
async function tokensPerSecond(generate) {
  const times = [];
  await generate(() => times.push(performance.now()));
  if (times.length < TOKENS / 4) throw new Error(`The model stopped after ${times.length} tokens.`);
  return ((times.length - 1) * 1000) / (times.at(-1) - times[0]);
}

async function compare(model, fixed) {
  const sequence = await openWindow(model, WINDOW_TOKENS);
  const usage = { promptTokens: 0, generatedTokens: 0 };
  const engine = createEngine(sequence, usage);
  const bare = (await model.createContext({ contextSize: WINDOW_TOKENS })).getSequence();
  const best = { ours: 0, peer: 0 };
  let prompt;
  for (let round = 0; round < ROUNDS; round++) {
    const ours = await tokensPerSecond((onText) =>
      engine.write({ fixed, messages, opening }, { maxTokens: TOKENS, onText }),
    );
    prompt ??= sequence.contextTokens.slice(0, usage.promptTokens);
    await bare.adaptStateToTokens(prompt.slice(0, -1), false);
    const peer = await tokensPerSecond(async (count) => {
      for await (const token of bare.evaluate(prompt.slice(bare.nextTokenIndex))) {
        if (count(token) === TOKENS) break;
      }
    });
    Object.assign(best, { ours: Math.max(best.ours, ours), peer: Math.max(best.peer, peer) });
  }
  await Promise.all([sequence.context.dispose(), bare.context.dispose()]);
  return {
    name: `raw generation, after ${prompt.length} tokens`,
    ...best,
    unit: 'tokens/s',
    ratio: best.ours / best.peer,
    target: 'within 5%',
    met: best.ours >= 0.95 * best.peer,
  };
}

/**
 * The engine beside the bare library at its defaults: the best of several rounds. It is measured
 * after the agent's instructions, which every turn starts with, and in a window that is nearly empty.
 */
export async function rawGeneration(modelPath) {
  const llama = await openLlama();
  const model = await llama.loadModel({ modelPath });
  const rows = [await compare(model, instructionsFor('model').fixed), await compare(model, [])];
  await llama.dispose();
  return rows;
}
