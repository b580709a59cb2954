import { History } from 'lucide-react';
import { useState } from 'react';
import type { ActionStatus } from '../../gateway/contract/action.ts';
import { ActionBrowser } from '../cards/action-browser.tsx';
import { Select } from '../components/fields.tsx';
import { Screen } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { call } from '../gateway/call.ts';
import { usePages } from '../gateway/use-pages.ts';

const FILTERS: { id: string; label: string; statuses?: ActionStatus[] }[] = [
  { id: 'all', label: 'Everything' },
  { id: 'done', label: 'Done or undone', statuses: ['executed', 'compensated'] },
  { id: 'rejected', label: 'Rejected or cancelled', statuses: ['rejected', 'cancelled'] },
  { id: 'failed', label: 'Failed, stale or expired', statuses: ['failed', 'expired'] },
  { id: 'denied', label: 'Denied', statuses: ['denied'] },
];

export function HistoryScreen() {
  const [filter, setFilter] = useState('all');
  const statuses = FILTERS.find(({ id }) => id === filter)?.statuses;
  const pages = usePages(
    ['action.list', statuses],
    async (page) => (await call('action.list', { ...page, statuses })).actions,
  );
  return (
    <Screen
      fill
      title="History"
      actions={
        <Select label="Show" hideLabel options={FILTERS} value={filter} onChange={setFilter} />
      }
    >
      <Loaded query={pages}>
        {(actions) => (
          <ActionBrowser
            key={filter}
            label="Actions"
            actions={actions}
            onScrolledTo={pages.scrolledTo}
            empty={
              <Empty icon={History} title="Nothing here">
                Each change is listed here with its card, and can be undone or resubmitted from it.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Screen>
  );
}
