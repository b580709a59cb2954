import { useInfiniteQuery } from '@tanstack/react-query';
import { useMemo } from 'react';

const PAGE_ITEMS = 200;

/** A list that is read newest first, a page at a time. `key` starts with the operation's name. */
export function usePages<Item extends { id: string }>(
  key: unknown[],
  read: (page: { before?: string; limit: number }) => Promise<Item[]>,
) {
  const { data, error, refetch, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: [...key, 'pages'],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam }) => read({ before: pageParam, limit: PAGE_ITEMS }),
    getNextPageParam: (page) => (page.length < PAGE_ITEMS ? undefined : page.at(-1)?.id),
  });
  const items = useMemo(() => data?.pages.flat(), [data]);
  const loadMore = hasNextPage && !isFetching ? () => void fetchNextPage() : undefined;
  return { data: items, error, refetch, loadMore };
}
