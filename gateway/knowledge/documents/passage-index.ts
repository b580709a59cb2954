import type { View } from '../../contract/labels.ts';
import { findSensitive, replaceSpans } from '../../formats/sensitive-text.ts';
import type { Store } from '../store/store.ts';
import { matchExpression, searchableText } from './search-terms.ts';

const BATCH_PASSAGES = 500;
/** Each further hit in a document counts this much less, so that one long file hides no other. */
const REPEAT_WEIGHT = 0.7;
const CANDIDATES_PER_HIT = 10;

/** Call it after adding passages, in the same transaction. */
export function indexNewPassages(store: Store): void {
  let last = store.number('SELECT rowid FROM passage_index ORDER BY rowid DESC LIMIT 1');
  for (;;) {
    const batch = store.arrays<[number, string, string]>(
      "SELECT id, text, coalesce(heading, '') FROM passage WHERE id > ? ORDER BY id LIMIT ?",
      last,
      BATCH_PASSAGES,
    );
    if (batch.length === 0) return;
    for (const [id, ...texts] of batch) {
      // What release would redact is indexed apart, or an agent could find it out by guessing.
      const sensitive: string[] = [];
      const open = texts.map((text) =>
        replaceSpans(text, findSensitive(text), ({ start, end }) => {
          sensitive.push(text.slice(start, end));
          return ' ';
        }),
      );
      store.run(
        'INSERT INTO passage_index (rowid, body, heading, sensitive) VALUES (?, ?, ?, ?)',
        id,
        ...[...open, sensitive.join(' ')].map(searchableText),
      );
      last = id;
    }
  }
}

export interface Search {
  query: string;
  limit: number;
  onlySource?: number;
}

/** The ids of the best passages, best first, by BM25. */
export function searchPassages(store: Store, view: View, search: Search): number[] {
  const terms = matchExpression(search.query);
  if (!terms) return [];
  const candidates = store.all<{ id: number; source: number; score: number }>(
    `SELECT p.id, p.source, -bm25(passage_index) AS score
       FROM passage_index CROSS JOIN passage p ON p.id = passage_index.rowid
      WHERE passage_index MATCH @match
        AND p.source = coalesce(@only, p.source)
        AND p.source NOT IN (SELECT value FROM json_each(@forbidden))
        AND (SELECT status FROM source WHERE id = p.source) = 'ready'
      ORDER BY score DESC, p.id LIMIT @most`,
    {
      match: view.agent ? `{body heading} : (${terms})` : terms,
      only: search.onlySource ?? null,
      forbidden: JSON.stringify(view.forbiddenSources),
      most: search.limit * CANDIDATES_PER_HIT,
    },
  );
  const weighted = [...Map.groupBy(candidates, ({ source }) => source).values()].flatMap((hits) =>
    hits.map(({ id, score }, earlier) => ({ id, score: score * REPEAT_WEIGHT ** earlier })),
  );
  weighted.sort((a, b) => b.score - a.score);
  return weighted.slice(0, search.limit).map(({ id }) => id);
}
