export interface Listed<Item> {
  items: Item[];
  /** Nothing older is left to read. */
  isWhole: boolean;
}

export interface PagedList<Item> {
  held: () => Listed<Item>;
  read: (page: { before?: string; limit: number }) => Promise<Item[]>;
}

/** With more than this new at the top, what was held below is dropped and read again when needed. */
const MOST_PAGES = 20;

/**
 * Reads a newest-first list again from just below `before`, as far as it takes to rejoin what is
 * held. So a refresh costs the same however much is held, and leaves no gap and no repeat.
 */
export async function renewStretch<Item extends { id: string }>(
  { held, read }: PagedList<Item>,
  before: string | undefined,
  limit: number,
): Promise<(now: Listed<Item>) => Listed<Item>> {
  const indexIn = (items: Item[], wanted?: string) => items.findIndex(({ id }) => id === wanted);
  const fresh: Item[] = [];
  let hasEnded = false;
  for (let pages = 0; pages < MOST_PAGES && !hasEnded; pages++) {
    const page = await read({ before: fresh.at(-1)?.id ?? before, limit });
    fresh.push(...page);
    hasEnded = page.length < limit;
    const { items } = held();
    const oldest = items.at(-1)?.id;
    const hasPassedAll = oldest === before || indexIn(fresh, oldest) >= 0;
    if (hasPassedAll || indexIn(items, fresh.at(-1)?.id) >= 0) break;
  }
  return (now) => {
    const start = indexIn(now.items, before) + 1;
    if (before !== undefined && start === 0) return now;
    const rejoined = hasEnded ? -1 : indexIn(now.items, fresh.at(-1)?.id);
    const below = rejoined < 0 ? [] : now.items.slice(rejoined + 1);
    const items = now.items.slice(0, start).concat(fresh, below);
    return { items, isWhole: hasEnded || (rejoined >= 0 && now.isWhole) };
  };
}
