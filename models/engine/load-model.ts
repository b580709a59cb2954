import { availableParallelism } from 'node:os';
import { getLlama, GgufInsights, LlamaLogLevel, readGgufFileInfo } from 'node-llama-cpp';
import type { Llama, LlamaContextSequence, LlamaModel } from 'node-llama-cpp';
import { DRAWER_LIMITS } from '../../gateway/contract/limits.ts';
import type { ModelFacts, ModelJob } from '../../gateway/contract/model-pipe.ts';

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

/** What a file's header says, with no weights read. Throws if the file cannot serve as a model. */
export async function inspectModel(
  llama: Llama,
  { file, sizeBytes, contextTokens: most }: ModelJob,
): Promise<ModelFacts> {
  const info = await readGgufFileInfo(file, { sourceType: 'filesystem', logWarnings: false }).catch(
    () => {
      throw new Error('Its header is damaged or cut short. Copy the file again.');
    },
  );
  const insights = await GgufInsights.from(info, llama);
  const neededBytes = Number(info.fullTensorInfo?.[0]?.fileOffset ?? Infinity) + insights.modelSize;
  if (sizeBytes < neededBytes)
    throw new Error('It is cut short: its weights are not all there. Copy the file again.');
  const { architecture, name, license } = info.metadata.general;
  const contextTokens = Math.min(insights.trainContextSize ?? 0, most);
  const least = DRAWER_LIMITS.leastContextTokens;
  if (!insights.isSupportedByLlamaCpp)
    throw new Error(`Its architecture, ${architecture}, is not supported.`);
  if (contextTokens < least) {
    throw new Error(`Its context holds ${contextTokens} tokens, and the agent needs ${least}.`);
  }

  const context = await insights.estimateContextResourceRequirementsV2({
    contextSize: contextTokens,
    modelGpuLayers: 0,
  });
  const memoryBytes = Math.ceil(insights.modelSize + context.cpuRam + context.gpuVram);
  return { title: name, architecture, licence: license, contextTokens, memoryBytes };
}

/** The window shrinks to what fits in memory. */
export async function openWindow(
  model: LlamaModel,
  mostTokens: number,
): Promise<LlamaContextSequence> {
  const context = await model.createContext({
    contextSize: { min: Math.min(mostTokens, DRAWER_LIMITS.leastContextTokens), max: mostTokens },
    // On a CPU, flash attention is slower for the short batches that a search reads.
    flashAttention: model.llama.gpu ? 'auto' : false,
  });
  return context.getSequence();
}
