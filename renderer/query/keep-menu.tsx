import { BellRing, Bookmark, ChartColumn } from 'lucide-react';
import { SallyportError } from '../../gateway/contract/errors.ts';
import type { Tile } from '../../gateway/contract/knowledge/dashboards.ts';
import type { Query, QueryAnswer } from '../../gateway/contract/knowledge/query.ts';
import { isGrouped } from '../../gateway/formats/query-wording.ts';
import { Button } from '../components/button.tsx';
import { Menu } from '../components/menu.tsx';
import { showFailure } from '../components/toasts.tsx';
import type { DashboardDraft } from '../dashboards/dashboard-fields.tsx';
import { useWorkbench } from '../definitions/use-workbench.ts';
import { type Place, useChosen } from '../knowledge/place.ts';
import type { MonitorDraft } from '../monitors/monitor-fields.tsx';
import { isNumeric } from '../query-builder/paths.ts';

function kindFor(query: Query, { columns }: QueryAnswer): Tile['kind'] {
  const groups = query.groupBy?.length ?? 0;
  const figures = columns.slice(groups);
  if (!isGrouped(query) || !figures.every(({ type }) => isNumeric(type))) return 'table';
  if (groups === 1) return 'bar';
  return groups === 0 && figures.length === 1 ? 'number' : 'table';
}

interface Props {
  place: Place;
  query: Query;
  answer: QueryAnswer;
}

/** Carries a query into the editor of a monitor or a dashboard, and loses no edit under way there. */
export function KeepMenu({ place, query, answer }: Props) {
  const monitors = useWorkbench<MonitorDraft>('monitor', place);
  const dashboards = useWorkbench<DashboardDraft>('dashboard', place);
  if (!monitors.mayEdit) return null;

  function asMonitor() {
    const { sort, limit, ...unordered } = query;
    if (monitors.editing)
      showFailure(new SallyportError('conflict', 'Save or cancel this monitor first.'));
    else monitors.begin({ name: '', enabled: false, query: unordered }, true);
    useChosen.setState({ tab: 'monitors' });
  }
  function asTile() {
    const tile = { title: query.type, kind: kindFor(query, answer), query };
    const { editing } = dashboards;
    if (editing) dashboards.change({ tiles: [...editing.draft.tiles, tile] });
    else dashboards.begin({ name: '', tiles: [tile], published: false }, true);
    useChosen.setState({ tab: 'dashboards' });
  }
  const entries = [
    { label: 'As a monitor…', icon: BellRing, onAction: asMonitor },
    {
      label: dashboards.editing ? 'On the dashboard being edited' : 'On a new dashboard…',
      icon: ChartColumn,
      onAction: asTile,
    },
  ];
  return (
    <Menu entries={entries}>
      <Button variant="quiet" icon={Bookmark}>
        Keep
      </Button>
    </Menu>
  );
}
