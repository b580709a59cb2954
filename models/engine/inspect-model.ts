import { stat } from 'node:fs/promises';
import { GgufInsights, readGgufFileInfo, type GgufFileInfo, type Llama } from 'node-llama-cpp';
import { DRAWER_LIMITS } from '../../gateway/contract/limits.ts';
import type { ModelFacts, ModelJob } from '../../gateway/contract/model-pipe.ts';
import { flashAttentionOf } from './load-model.ts';

async function readHeader(file: string): Promise<GgufFileInfo> {
  const info = await readGgufFileInfo(file, { sourceType: 'filesystem', logWarnings: false }).catch(
    () => {
      throw new Error('Its header is damaged or cut short. Copy the file again.');
    },
  );
  const { split } = info.metadata as { split?: { no?: number; tensors?: { count?: number } } };
  const tensors = Number(info.totalTensorCount);
  if (split?.no || (split?.tensors?.count ?? tensors) !== tensors) {
    throw new Error(
      'Parts of this split model are missing or mixed up. Keep them all in one folder, under names such as model-00001-of-00003.gguf.',
    );
  }
  if (tensors === 0 || !info.metadata.general?.architecture) throw new Error('It holds no model.');
  return info;
}

async function checkWeights(llama: Llama, info: GgufFileInfo, parts: string[]): Promise<void> {
  for (const [index, part] of parts.entries()) {
    // The first part of a split model may hold none.
    const held = info.fullTensorInfo?.filter(({ filePart }) => filePart === index + 1) ?? [];
    const { modelSize } = await GgufInsights.from({ ...info, fullTensorInfo: held }, llama);
    if ((await stat(part)).size < Number(held[0]?.fileOffset ?? 0) + modelSize) {
      throw new Error(`${part} is cut short: its weights are not all there. Copy the file again.`);
    }
  }
}

/**
 * As the model would be loaded now, with this machine's GPUs as busy as they are. The library's own
 * summary also tries the whole trained context, and aborts if that is more than a GPU can address.
 */
async function resourcesFor(llama: Llama, insights: GgufInsights, contextSize: number) {
  const flashAttention = flashAttentionOf(llama);
  const { gpuLayers, useMmap } = await insights.configurationResolver.resolveModelGpuLayersV2(
    { fitContext: { contextSize } },
    { defaultContextFlashAttention: flashAttention },
  );
  const weights = await insights.estimateModelResourceRequirementsV2({ gpuLayers, useMmap });
  const window = await insights.estimateContextResourceRequirementsV2({
    contextSize,
    modelGpuLayers: gpuLayers,
    flashAttention,
    useMmap,
  });
  return {
    gpuLayers,
    ramBytes: weights.cpuRam + window.cpuRam,
    gpuBytes: weights.gpuVram + window.gpuVram,
  };
}

async function estimateMemory(llama: Llama, insights: GgufInsights, contextTokens: number) {
  const needs = await resourcesFor(llama, insights, contextTokens);
  if (!llama.gpu || needs.gpuLayers === 0) return { memoryBytes: Math.ceil(needs.ramBytes) };
  const { total, unifiedSize } = await llama.getVramState();
  const gpu = {
    name: `${(await llama.getGpuDeviceNames()).join(', ')} (${llama.gpu})`,
    layers: needs.gpuLayers,
    totalLayers: insights.totalLayers,
    memoryBytes: Math.ceil(needs.gpuBytes),
    totalMemoryBytes: total,
  };
  // An integrated GPU's memory is the machine's own.
  const borrowed = Math.max(0, gpu.memoryBytes - (total - unifiedSize));
  return { memoryBytes: Math.ceil(needs.ramBytes + (unifiedSize > 0 ? borrowed : 0)), gpu };
}

/** What a file's header says, with no weights read. Throws if the file cannot serve as a model. */
export async function inspectModel(llama: Llama, job: ModelJob): Promise<ModelFacts> {
  const info = await readHeader(job.parts[0]);
  await checkWeights(llama, info, job.parts);
  const insights = await GgufInsights.from(info, llama);
  const { architecture, name, license } = info.metadata.general;
  const contextTokens = Math.min(insights.trainContextSize ?? 0, job.contextTokens);
  const least = DRAWER_LIMITS.leastContextTokens;
  if (!insights.isSupportedByLlamaCpp) {
    throw new Error(`Its architecture, ${architecture}, is not supported.`);
  }
  if (contextTokens < least) {
    throw new Error(`Its context holds ${contextTokens} tokens, and the agent needs ${least}.`);
  }
  const memory = await estimateMemory(llama, insights, contextTokens);
  return { title: name, architecture, licence: license, contextTokens, ...memory };
}
