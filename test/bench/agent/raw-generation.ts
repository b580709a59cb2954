import { createEngine } from '../../../models/engine/engine.ts';
import { openLlama, openWindow } from '../../../models/engine/load-model.ts';

const TOKENS = 100;
const ROUNDS = 5;
const messages = [{ role: 'user', text: 'Write a long story about a lighthouse keeper.' }];

/** Tokens a second through the engine and through the bare library: the best of several rounds. */
export async function rawGeneration(modelPath) {
  const llama = await openLlama();
  const model = await llama.loadModel({ modelPath });
  const usage = { promptTokens: 0, generatedTokens: 0 };
  const sequence = await openWindow(model, 4096);
  const engine = createEngine(sequence, usage);
  const bare = (await model.createContext({ contextSize: 4096 })).getSequence();
  const best = { ours: 0, peer: 0 };
  for (let round = 0; round <= ROUNDS; round++) {
    usage.generatedTokens = 0;
    let start = performance.now();
    await engine.write({ fixed: [], messages }, { maxTokens: TOKENS });
    best.ours = Math.max(best.ours, (usage.generatedTokens * 1000) / (performance.now() - start));

    const prompt = sequence.contextTokens.slice(0, 1 - usage.generatedTokens);
    await bare.adaptStateToTokens(prompt.slice(0, -1), false);
    const written = [];
    start = performance.now();
    for await (const token of bare.evaluate(prompt.slice(bare.nextTokenIndex))) {
      if (written.push(token) === TOKENS) break;
    }
    best.peer = Math.max(best.peer, (written.length * 1000) / (performance.now() - start));
  }
  await llama.dispose();
  return best;
}
