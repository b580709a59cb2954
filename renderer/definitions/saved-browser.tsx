import './definitions.css';
import { type LucideIcon, Plus } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Button } from '../components/button.tsx';
import { Exact } from '../components/exact.tsx';
import { Empty } from '../components/states.tsx';
import { VirtualList } from '../components/virtual-list.tsx';

export interface Entry {
  id: string;
  label: string;
  badge?: ReactNode;
  content: ReactNode;
}

interface Props {
  noun: string;
  icon: LucideIcon;
  /** What such a thing is for, for when there are none. */
  purpose: string;
  entries: Entry[];
  chosen: string | undefined;
  onChoose: (id: string) => void;
  /** Absent for one who may not make any. */
  onNew?: () => void;
}

/** A list of monitors, dashboards or workflows beside the one that is chosen. */
export function SavedBrowser({ noun, icon, purpose, entries, chosen, onChoose, onNew }: Props) {
  const shown = entries.find(({ id }) => id === chosen) ?? entries[0];
  // Pinned, so that a new entry cannot take its place under a click.
  useEffect(() => {
    if (chosen === undefined && shown) onChoose(shown.id);
  });
  const add = onNew && (
    <Button variant={shown ? 'plain' : 'primary'} icon={Plus} onPress={onNew}>
      New {noun}
    </Button>
  );
  if (!shown) {
    return (
      <Empty icon={icon} title={`No ${noun}s yet`} action={add}>
        {purpose}
      </Empty>
    );
  }
  return (
    <div className="split saved-split">
      <div>
        {add && <div className="saved-new">{add}</div>}
        <VirtualList
          label={`All ${noun}s`}
          items={entries}
          rowHeightPx={36}
          selected={shown.id}
          onSelect={onChoose}
          textOf={({ label }) => label}
        >
          {({ label, badge }) => (
            <div className="row">
              <span className="truncate grow">
                <Exact>{label}</Exact>
              </span>
              {badge}
            </div>
          )}
        </VirtualList>
      </div>
      <div key={shown.id}>{shown.content}</div>
    </div>
  );
}
