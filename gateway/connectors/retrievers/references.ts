import type { CitedPassage, Span } from '../../contract/knowledge/documents.ts';

/**
 * Keeps two numbers of each item, if they name a passage of `documents`, and nothing else of it.
 * A forbidden source and one that does not exist are refused alike.
 */
export function checkReferences(items: unknown[], documents: Span[]) {
  const lengths = new Map<number, number>();
  for (const { source, last } of documents) lengths.set(source, last);
  const spans: Span[] = [];
  for (const item of items) {
    if (typeof item !== 'object' || item === null) continue;
    const { source, passage } = item as Record<string, unknown>;
    if (typeof source !== 'number' || typeof passage !== 'number') continue;
    if (!Number.isInteger(passage) || passage < 1 || passage > (lengths.get(source) ?? 0)) continue;
    spans.push({ source, first: passage, last: passage });
  }
  return { spans, refused: items.length - spans.length };
}

/** Each ranking in turn gives its best passage that is not there yet, so none can bury another. */
export function interleave(rankings: CitedPassage[][], limit: number): CitedPassage[] {
  const hits = new Map<string, CitedPassage>();
  const keyOf = ({ sourceId, passage }: CitedPassage) => `${sourceId} ${passage}`;
  for (let round = 0; round < limit; round += 1) {
    for (const ranking of rankings) {
      const best = ranking.find((hit) => !hits.has(keyOf(hit)));
      if (best && hits.size < limit) hits.set(keyOf(best), best);
    }
  }
  return [...hits.values()];
}
