import { type ReactNode } from 'react';
import {
  Collection,
  ListBox,
  ListBoxItem,
  ListBoxLoadMoreItem,
  ListLayout,
  Virtualizer,
} from 'react-aria-components';

interface Props<Item> {
  label: string;
  items: readonly Item[];
  rowHeightPx: number;
  selected: string | undefined;
  onSelect: (id: string) => void;
  onLoadMore?: () => void;
  textOf: (item: Item) => string;
  children: (item: Item) => ReactNode;
}

/** A long list with one selected row. Only the rows in view are drawn. */
export function VirtualList<Item extends { id: string }>(props: Props<Item>) {
  const { label, items, rowHeightPx, selected, onSelect, onLoadMore, textOf, children } = props;
  return (
    <Virtualizer layout={ListLayout} layoutOptions={{ rowHeight: rowHeightPx }}>
      <ListBox
        className="virtual-list"
        aria-label={label}
        selectionMode="single"
        selectionBehavior="replace"
        disallowEmptySelection
        selectedKeys={selected ? [selected] : []}
        onSelectionChange={([id]) => id !== undefined && onSelect(String(id))}
      >
        <Collection items={items}>
          {(item) => (
            <ListBoxItem className="virtual-row" textValue={textOf(item)}>
              {children(item)}
            </ListBoxItem>
          )}
        </Collection>
        {onLoadMore && <ListBoxLoadMoreItem onLoadMore={onLoadMore} />}
      </ListBox>
    </Virtualizer>
  );
}
