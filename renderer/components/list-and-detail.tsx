import { useState, type ComponentProps, type ReactNode } from 'react';
import { VirtualList } from './virtual-list.tsx';

type ListProps<Item extends { id: string }> = ComponentProps<typeof VirtualList<Item>>;
type Props<Item extends { id: string }> = Omit<ListProps<Item>, 'selected' | 'onSelect'> & {
  empty: ReactNode;
  detail: (item: Item) => ReactNode;
};

/** A list beside what is selected in it, which at first is its first item. */
export function ListAndDetail<Item extends { id: string }>({
  empty,
  detail,
  ...list
}: Props<Item>) {
  const [chosen, setChosen] = useState<string>();
  const shown = list.items.find(({ id }) => id === chosen) ?? list.items[0];
  if (!shown) return empty;
  // Pinned, so that a new item cannot take its place under a click.
  if (chosen !== shown.id) setChosen(shown.id);
  return (
    <div className="split">
      <div>
        <VirtualList {...list} selected={shown.id} onSelect={setChosen} />
      </div>
      <div key={shown.id}>{detail(shown)}</div>
    </div>
  );
}
