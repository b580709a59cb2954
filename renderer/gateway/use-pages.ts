import { useInfiniteQuery } from '@tanstack/react-query';
import { useMemo } from 'react';

const FIRST_PAGE_ITEMS = 200;
const PAGE_ITEMS = 500;
/** Deeper than this, a list stays as it was read: every notice would read all its pages again. */
const LIVE_PAGES = 3;

function sizeOf(before: string | undefined): number {
  return before === undefined ? FIRST_PAGE_ITEMS : PAGE_ITEMS;
}

/** A list that is read newest first, a page at a time. `key` starts with the operation's name. */
export function usePages<Item extends { id: string }>(
  key: unknown[],
  read: (page: { before?: string; limit: number }) => Promise<Item[]>,
) {
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: [...key, 'pages'],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam }) => read({ before: pageParam, limit: sizeOf(pageParam) }),
    getNextPageParam: (page, _pages, before) =>
      page.length < sizeOf(before) ? undefined : page.at(-1)?.id,
    staleTime: ({ state }) => ((state.data?.pages.length ?? 0) > LIVE_PAGES ? 'static' : 0),
    gcTime: 0,
  });
  const items = useMemo(() => data?.pages.flat(), [data]);
  const loadMore =
    hasNextPage && !isFetching ? () => void fetchNextPage({ cancelRefetch: false }) : undefined;
  return { data: items, error, refetch, loadMore };
}
