import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
} from 'react';
import { rowsMovedBy, rowWindow, scrolledTo, useViewport } from './row-window.ts';

interface Props<Item> {
  label: string;
  items: readonly Item[];
  rowHeightPx: number;
  selected: string | undefined;
  onSelect: (id: string) => void;
  /** Told the index of the first row in view. */
  onScrolledTo?: (index: number) => void;
  /** A row's whole text, shown on hover, since the row may cut it short. */
  textOf: (item: Item) => string;
  children: (item: Item) => ReactNode;
}

/**
 * A long list with one selected row. react-aria's own makes an element for every item, in view or
 * not, which stalls the page at a few thousand.
 */
export function VirtualList<Item extends { id: string }>(props: Props<Item>) {
  const { label, items, rowHeightPx, selected, onSelect, onScrolledTo, textOf, children } = props;
  const selectedId = useId();
  const { ref, view } = useViewport();
  const { heightPx, scale, topPx, shiftPx, first, last } = rowWindow(
    items.length,
    rowHeightPx,
    view.height,
    view.top,
  );
  const drawn = items.slice(first, last + 1);

  useEffect(() => onScrolledTo?.(first), [first, onScrolledTo]);

  // Rows that arrive above must not push the ones being read from under the pointer.
  const topId = useRef<string>(undefined);
  useLayoutEffect(() => {
    const was = topId.current;
    topId.current = items[0]?.id;
    if (was === undefined || !ref.current?.scrollTop) return;
    const arrived = items.findIndex(({ id }) => id === was);
    if (arrived > 0) ref.current.scrollBy({ top: (arrived * rowHeightPx) / scale });
  }, [items, ref, rowHeightPx, scale]);

  function onKeyDown(event: KeyboardEvent) {
    const moved = rowsMovedBy(event.key, items.length, view.height / rowHeightPx);
    if (moved === undefined) return;
    event.preventDefault();
    const from = items.findIndex(({ id }) => id === selected);
    const index = Math.max(0, Math.min(items.length - 1, from + moved));
    const item = items[index];
    if (item) onSelect(item.id);
    const top = scrolledTo(topPx, view.height, index * rowHeightPx, (index + 1) * rowHeightPx);
    ref.current?.scrollTo({ top: top / scale });
  }

  return (
    <div
      ref={ref}
      className="virtual-list"
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={drawn.some(({ id }) => id === selected) ? selectedId : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: heightPx }}>
        {drawn.map((item, offset) => (
          <div
            key={item.id}
            id={item.id === selected ? selectedId : undefined}
            className="virtual-row"
            role="option"
            aria-selected={item.id === selected}
            aria-posinset={first + offset + 1}
            aria-setsize={items.length}
            title={textOf(item)}
            style={{ height: rowHeightPx, top: (first + offset) * rowHeightPx + shiftPx }}
            onClick={() => onSelect(item.id)}
          >
            {children(item)}
          </div>
        ))}
      </div>
    </div>
  );
}
