import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { EVIDENCE_LIMITS } from '../contract/limits.ts';

/** Maps a long list without holding up the gateway's other callers. */
export async function mapInBatches<Item, Result>(
  items: readonly Item[],
  map: (item: Item, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) {
    if (index > 0 && index % EVIDENCE_LIMITS.exportBatch === 0) await yieldToOthers();
    results.push(map(item, index));
  }
  return results;
}
