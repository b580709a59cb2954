import { type DragEvent, type ReactNode, useState } from 'react';
import { type ContextItem, contextItem } from '../../gateway/contract/operations/drawer.ts';
import { showFailure } from '../components/toasts.tsx';

const DRAGGED = 'application/x-sallyport-context';

/** Props for an element that stands for `item`, so that it can be dragged into the drawer. */
export function draggedAs(item: ContextItem) {
  return {
    draggable: true,
    onDragStart: ({ dataTransfer }: DragEvent) =>
      dataTransfer.setData(DRAGGED, JSON.stringify(item)),
  };
}

interface Props {
  items: ContextItem[];
  onSave: (items: ContextItem[]) => Promise<unknown>;
  children: ReactNode;
}

/** A table or document that is dropped on the children joins what the agent keeps in view. */
export function ContextDrop({ items, onSave, children }: Props) {
  const [over, setOver] = useState(false);
  const isOurs = ({ dataTransfer }: DragEvent) => dataTransfer.types.includes(DRAGGED);

  async function add(dragged: string) {
    const others = items.filter((item) => JSON.stringify(item) !== dragged);
    await onSave([...others, contextItem.parse(JSON.parse(dragged))]);
  }
  function onDragOver(event: DragEvent) {
    if (!isOurs(event)) return;
    event.preventDefault();
    setOver(true);
  }
  function onDrop(event: DragEvent) {
    setOver(false);
    if (isOurs(event)) add(event.dataTransfer.getData(DRAGGED)).catch(showFailure);
  }
  return (
    <div
      className="context-drop"
      data-over={over || undefined}
      onDragLeave={() => setOver(false)}
      {...{ onDragOver, onDrop }}
    >
      {children}
    </div>
  );
}
