import { availableParallelism } from 'node:os';
import { getLlama, LlamaLogLevel } from 'node-llama-cpp';
import type { Llama, LlamaContextSequence, LlamaModel } from 'node-llama-cpp';
import { DRAWER_LIMITS } from '../../gateway/contract/limits.ts';
import type { ModelJob } from '../../gateway/contract/model-pipe.ts';
import { MOST_CHECKPOINTS } from './prompt-cache.ts';

/**
 * Uses a GPU if there is one. llama.cpp's threads spin while they wait for each other, so one that
 * loses its core to the window slows them all a hundredfold: one core is always left free.
 */
export async function openLlama(): Promise<Llama> {
  const llama = await getLlama({
    build: 'never',
    skipDownload: true,
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
    logger: (_level, message) => console.error(message),
  });
  llama.maxThreads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism() - 1));
  return llama;
}

/** On a CPU, flash attention is slower once the window holds as much as the agent's instructions. */
export function flashAttentionOf(llama: Llama) {
  return llama.gpu ? 'auto' : false;
}

/** A GPU takes as many layers as leave room for the window, and the CPU runs the rest. */
export function loadModel(llama: Llama, { parts, contextTokens }: ModelJob): Promise<LlamaModel> {
  return llama.loadModel({
    modelPath: parts[0],
    gpuLayers: { fitContext: { contextSize: contextTokens } },
  });
}

/** The window shrinks to what fits in memory. */
export async function openWindow(
  model: LlamaModel,
  mostTokens: number,
): Promise<LlamaContextSequence> {
  const context = await model.createContext({
    contextSize: { min: Math.min(mostTokens, DRAWER_LIMITS.leastContextTokens), max: mostTokens },
    flashAttention: flashAttentionOf(model.llama),
  });
  return context.getSequence({ checkpoints: { max: MOST_CHECKPOINTS, interval: false } });
}
