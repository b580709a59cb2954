import { useQueries } from '@tanstack/react-query';
import type { InputOf } from '../../gateway/contract/catalog.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { operationQuery } from '../gateway/use-operation.ts';

export const PAGE_ROWS = 200;

export function pageOf(query: InputOf<'ontology.query'>, page: number) {
  return { ...query, limit: PAGE_ROWS, offset: page * PAGE_ROWS };
}

/** Reads only the pages that hold the rows from `first` to `last`. */
export function useRows(query: InputOf<'ontology.query'>, first: number, last: number) {
  const firstPage = Math.floor(first / PAGE_ROWS);
  const length = Math.floor(last / PAGE_ROWS) - firstPage + 1;
  const pages = useQueries({
    queries: Array.from({ length }, (_, index) => ({
      ...operationQuery('ontology.query', pageOf(query, firstPage + index)),
      // Notices say when a page is out of date. Scrolling back to it does not.
      staleTime: Infinity,
    })),
  });
  function rowAt(index: number): Row | undefined {
    return pages[Math.floor(index / PAGE_ROWS) - firstPage]?.data?.rows[index % PAGE_ROWS];
  }
  return { rowAt, error: pages.find(({ error }) => error)?.error };
}
