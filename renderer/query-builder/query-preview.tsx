import type { ReactNode } from 'react';
import type { Query, QueryAnswer } from '../../gateway/contract/knowledge/query.ts';
import { Callout } from '../components/callout.tsx';
import { Loading } from '../components/states.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import type { Place } from '../knowledge/place.ts';
import { AnswerTable } from './answer-table.tsx';
import { isFinished } from './finished-query.ts';
import { useSettled } from './use-settled.ts';

interface Props {
  place: Place;
  query: Query | undefined;
  rows?: number;
  /** Draws the answer in place of a table. */
  children?: (answer: QueryAnswer) => ReactNode;
}

export function QueryPreview({ place, query: typed, rows = 20, children }: Props) {
  const query = useSettled(typed);
  const input = isFinished(query)
    ? { ...place, ...query, limit: Math.min(query.limit ?? rows, rows) }
    : undefined;
  const { data, error } = useOperation('ontology.query', input, { keepPrevious: true });
  if (!input) return <p className="muted">The answer shows here once the query is filled in.</p>;
  if (error) return <Callout>{error.message}</Callout>;
  if (!data) return <Loading />;
  return children ? children(data) : <AnswerTable label="Preview" answer={data} />;
}
