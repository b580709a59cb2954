import type { CitedPassage, Span } from '../../contract/knowledge/documents.ts';
import type { View } from '../../contract/labels.ts';
import type { Store } from '../store/store.ts';
import { cite, PASSAGES, type PassageRow } from './handlers.ts';

const READABLE = `s.kind = 'document' AND s.status = 'ready'
  AND s.id NOT IN (SELECT value FROM json_each(@forbidden))`;

const forbiddenIn = ({ forbiddenSources }: View) => ({
  forbidden: JSON.stringify(forbiddenSources),
});

export function readableDocuments(store: Store, view: View) {
  return store.all<Span & { name: string }>(
    `SELECT s.id AS source, s.name, 1 AS first, s.passages AS last FROM source s
      WHERE ${READABLE} AND s.passages > 0 ORDER BY s.id`,
    forbiddenIn(view),
  );
}

export function readablePassages(store: Store, view: View, spans: Span[]): CitedPassage[] {
  const sql = `${PASSAGES} WHERE ${READABLE}
    AND p.source = @source AND p.number BETWEEN @first AND @last ORDER BY p.number`;
  const forbidden = forbiddenIn(view);
  return spans.flatMap((span) => store.all<PassageRow>(sql, { ...span, ...forbidden })).map(cite);
}
