import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import type { LlamaContextSequence, Token } from 'node-llama-cpp';

/** The oldest gives way. One of a large hybrid model takes tens of megabytes. */
export const MOST_CHECKPOINTS = 8;
/** A stop is noticed between batches of this size. */
const READ_BATCH_TOKENS = 256;

/**
 * What a window has read already. A plain model can go back to any token. A recurrent one, or one
 * with a sliding window, has forgotten its earlier states and can go back only to a checkpoint.
 */
export function createPromptCache(sequence: LlamaContextSequence, prefixFolder?: string) {
  const slidingTokens = sequence.model.fileInsights.swaSize ?? 0;
  /** How many tokens the window held at each checkpoint. */
  let checkpoints: number[] = [];

  /** How many of `tokens` need not be read again. */
  function reusable(tokens: Token[]): number {
    const shared = sequence.compareContextTokens(tokens).firstDifferentIndex;
    const oldest = sequence.stateCellsStartIndex;
    if (!sequence.needsCheckpoints || shared === sequence.nextTokenIndex) return shared;
    // The library asks only whether the token is still held, and would score the next ones with a
    // part of their sliding window missing.
    if (oldest <= 0 || shared - slidingTokens > oldest) return shared;
    return checkpoints.findLast((length) => length <= Math.min(shared, oldest)) ?? 0;
  }

  /** Leaves as much of `tokens` as can be kept, and says how many that is. */
  async function rewind(tokens: Token[]): Promise<number> {
    const kept = reusable(tokens);
    checkpoints = checkpoints.filter((length) => length <= kept);
    await sequence.adaptStateToTokens(tokens.slice(0, kept), false);
    return kept;
  }

  /** Leaves exactly `tokens`, and can come back to them. */
  async function read(tokens: Token[], signal?: AbortSignal): Promise<void> {
    for (let from = await rewind(tokens); from < tokens.length; from += READ_BATCH_TOKENS) {
      signal?.throwIfAborted();
      const batch = tokens.slice(from, from + READ_BATCH_TOKENS);
      await sequence.evaluateWithoutGeneratingNewTokens(batch);
    }
    if (tokens.length === (checkpoints.at(-1) ?? 0)) return;
    await sequence.takeCheckpoint();
    checkpoints = [...checkpoints, tokens.length].slice(-MOST_CHECKPOINTS);
  }

  /** A file that is missing, damaged or cannot be written only costs the time to read the prefix. */
  async function restore(prefix: Token[], signal?: AbortSignal): Promise<void> {
    if (!prefixFolder) return read(prefix, signal);
    const file = path.join(prefixFolder, createHash('sha256').update(prefix.join()).digest('hex'));
    await rewind([]);
    if (existsSync(file)) {
      await sequence.loadStateFromFile(file, { acceptRisk: true }).catch(() => rewind([]));
    }
    const isRestored = reusable(prefix) === prefix.length;
    await read(prefix, signal);
    if (isRestored) return;
    const partial = `${file}.${crypto.randomUUID()}`;
    await sequence
      .saveStateToFile(partial)
      .then(() => rename(partial, file))
      .catch(() => rm(partial, { force: true }));
  }

  return {
    rewind,
    /**
     * Leaves exactly `tokens`. The first `fixed` of them are kept on disk, and the first `settled()`
     * are what the next prompt will probably start with.
     */
    async hold(
      tokens: Token[],
      { fixed, settled }: { fixed: number; settled: () => number },
      signal?: AbortSignal,
    ): Promise<void> {
      if (reusable(tokens) < fixed) await restore(tokens.slice(0, fixed), signal);
      const stop = sequence.needsCheckpoints ? settled() : 0;
      if (reusable(tokens) < stop) await read(tokens.slice(0, stop), signal);
      await read(tokens, signal);
    },
  };
}
