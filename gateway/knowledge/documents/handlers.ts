import { SallyportError } from '../../contract/errors.ts';
import { provenanceOf, type CitedPassage } from '../../contract/knowledge/documents.ts';
import { SEARCH_LIMITS } from '../../contract/limits.ts';
import { scopeOn } from '../branches/branch.ts';
import type { Context, Read } from '../handler.ts';
import { findSource } from '../sources/source.ts';
import { searchPassages } from './passage-index.ts';

export type PassageRow = Omit<CitedPassage, 'page' | 'heading'> & {
  page: number | null;
  heading: string | null;
};

export const PASSAGES = `SELECT s.name AS source, s.id AS sourceId, p.number AS passage, p.page, p.heading,
  p.text FROM passage p JOIN source s ON s.id = p.source`;

export function cite({ page, heading, text, ...row }: PassageRow): CitedPassage {
  return { ...row, ...(page !== null && { page }), ...(heading !== null && { heading }), text };
}

function findDocument(context: Context, reference: string | number) {
  const source = findSource(scopeOn(context), reference);
  if (source.kind === 'document' && source.status === 'ready') return source;
  const cause =
    source.kind === 'table'
      ? 'is a table. Use ontology.query'
      : `is ${source.status}. Choose another`;
  throw new SallyportError('not_found', `${source.name} ${cause}.`);
}

export const searchDocuments: Read<'document.search'> = (input, context) => {
  const { query, source, limit = SEARCH_LIMITS.defaultHits } = input;
  const { store, call } = context;
  const onlySource = source === undefined ? undefined : findDocument(context, source).id;
  const hits = searchPassages(store, call.view, { query, limit, onlySource })
    .flatMap((id) => store.all<PassageRow>(`${PASSAGES} WHERE p.id = ?`, id))
    .map(cite);
  return { result: { hits }, provenance: { hits: provenanceOf(hits) } };
};

export const readDocument: Read<'document.read'> = (input, context) => {
  const { passage = 1, around = 0 } = input;
  const { id, name, passages: lastPassage = 0 } = findDocument(context, input.source);
  if (passage > lastPassage) {
    throw new SallyportError('not_found', `The last passage of ${name} is number ${lastPassage}.`);
  }
  const passages = context.store
    .all<PassageRow>(
      `${PASSAGES} WHERE p.source = ? AND p.number BETWEEN ? AND ? ORDER BY p.number`,
      id,
      passage - around,
      passage + around,
    )
    .map(cite);
  return { result: { passages, lastPassage }, provenance: { passages: provenanceOf(passages) } };
};
