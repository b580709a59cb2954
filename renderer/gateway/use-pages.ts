import { hashKey, useQuery } from '@tanstack/react-query';
import { useCallback, useState } from 'react';
import { createStore, useStore } from 'zustand';
import { EVIDENCE_LIMITS } from '../../gateway/contract/limits.ts';
import { type Listed, type PagedList, renewStretch } from './renew-stretch.ts';

/** A stretch starts every so many rows, and reaches far enough past the next to fill any screen. */
const STEP_ITEMS = 200;
const TOP_ITEMS = 300;
/** The audit log has the smallest pages of any list. */
const STRETCH_ITEMS = EVIDENCE_LIMITS.pageEvents;

let listsMade = 0;

function newList<Item>(hash: string) {
  type State = Listed<Item> & { isRead: boolean; fromIndex: number };
  const store = createStore<State>(() => ({
    items: [],
    isWhole: false,
    isRead: false,
    fromIndex: 0,
  }));
  return { hash, number: listsMade++, store };
}

/**
 * A list that is read newest first. Its top and the stretch in view stay current, however far it is
 * scrolled. `key` starts with the operation's name.
 */
export function usePages<Item extends { id: string }>(
  key: unknown[],
  read: PagedList<Item>['read'],
) {
  const hash = hashKey(key);
  const [list, setList] = useState(() => newList<Item>(hash));
  if (list.hash !== hash) setList(newList<Item>(hash));
  const { store, number } = list;
  const { items, isWhole, isRead, fromIndex } = useStore(store);

  const stretch = (before: string | undefined, limit: number) => ({
    queryKey: [...key, 'pages', number, before],
    gcTime: 0,
    async queryFn() {
      const renewed = await renewStretch({ held: store.getState, read }, before, limit);
      store.setState((now) => ({ ...renewed(now), isRead: true }));
      return null;
    },
  });
  const above = items[fromIndex - 1]?.id;
  const top = useQuery(stretch(undefined, TOP_ITEMS));
  const inView = useQuery({ ...stretch(above ?? '', STRETCH_ITEMS), enabled: above !== undefined });

  const scrolledTo = useCallback(
    (index: number) => {
      const fromIndex = index - (index % STEP_ITEMS);
      if (fromIndex !== store.getState().fromIndex) store.setState({ fromIndex });
    },
    [store],
  );
  return {
    data: isRead ? items : undefined,
    error: top.error ?? inView.error,
    refetch: top.error ? top.refetch : inView.refetch,
    isWhole,
    scrolledTo,
  };
}
