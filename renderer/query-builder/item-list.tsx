import './query-builder.css';
import { ArrowUp, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../components/button.tsx';
import { Menu } from '../components/menu.tsx';

interface Props<Item> {
  /** What one item is called, as in "Add a column". */
  noun: string;
  /** Lets each item be moved up. */
  ordered?: boolean;
  items: Item[];
  onChange: (items: Item[]) => void;
  /** What can be added. With more than one, the button opens a menu of their labels. */
  blanks: Record<string, Item>;
  children: (item: Item, onChange: (item: Item) => void, index: number) => ReactNode;
}

export function ItemList<Item>({ noun, ordered, items, onChange, blanks, children }: Props<Item>) {
  const entries = Object.entries(blanks).map(([label, blank]) => ({
    label,
    onAction: () => onChange([...items, blank]),
  }));
  const add = (
    <Button variant="quiet" icon={Plus} onPress={entries[1] ? undefined : entries[0]?.onAction}>
      Add {noun}
    </Button>
  );
  return (
    <div className="item-list">
      {items.map((item, index) => (
        <div key={index} className="item" role="group" aria-label={`${noun} ${index + 1}`}>
          <div className="item-fields">
            {children(item, (changed) => onChange(items.with(index, changed)), index)}
          </div>
          <div className="item-buttons">
            <IconButton
              icon={X}
              label={`Remove ${noun} ${index + 1}`}
              onPress={() => onChange(items.toSpliced(index, 1))}
            />
            {ordered && index > 0 && (
              <IconButton
                icon={ArrowUp}
                label={`Move ${noun} ${index + 1} up`}
                onPress={() => onChange(items.toSpliced(index, 1).toSpliced(index - 1, 0, item))}
              />
            )}
          </div>
        </div>
      ))}
      {entries[1] ? <Menu entries={entries}>{add}</Menu> : add}
    </div>
  );
}
