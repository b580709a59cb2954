import { ChartColumn } from 'lucide-react';
import { Badge } from '../components/badge.tsx';
import { Loaded } from '../components/states.tsx';
import { SavedBrowser } from '../definitions/saved-browser.tsx';
import { SavedEditor } from '../definitions/saved-editor.tsx';
import { useWorkbench } from '../definitions/use-workbench.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import type { Place } from '../knowledge/place.ts';
import { finishedQuery } from '../query-builder/finished-query.ts';
import { DashboardDetail } from './dashboard-detail.tsx';
import { BLANK_TILE, type DashboardDraft, DashboardFields } from './dashboard-fields.tsx';

function tilesOf({ tiles }: DashboardDraft) {
  return tiles.map(({ title, kind, query }) => ({
    title: title.trim(),
    kind,
    query: finishedQuery(query, `The tile "${title}"`),
  }));
}

export function Dashboards({ place }: { place: Place }) {
  const { kb } = place;
  const bench = useWorkbench<DashboardDraft>('dashboard', place);
  const { editing } = bench;
  const begin = () => bench.begin({ name: '', tiles: [BLANK_TILE], published: false }, true);
  return (
    <Loaded query={useOperation('dashboard.list', place)}>
      {({ dashboards }) => {
        if (editing) {
          const { draft, isNew } = editing;
          const isLive =
            !isNew && dashboards.some(({ name, published }) => name === draft.name && published);
          const published = isLive || draft.published;
          return (
            <SavedEditor
              {...{ bench, editing, existing: dashboards }}
              submitLabel={published ? 'Save…' : 'Save as a draft'}
              save={(heading) =>
                propose('dashboard.save', { kb, ...heading, published, tiles: tilesOf(draft) })
              }
            >
              <DashboardFields {...{ kb, draft, isLive }} onChange={bench.change} />
            </SavedEditor>
          );
        }
        const entries = dashboards.map((dashboard) => ({
          id: dashboard.name,
          label: dashboard.name,
          badge: dashboard.tiles.some(({ problem }) => problem) ? (
            <Badge tone="failed">Broken</Badge>
          ) : (
            !dashboard.published && <Badge>Draft</Badge>
          ),
          content: <DashboardDetail {...{ place, dashboard, bench }} />,
        }));
        return (
          <SavedBrowser
            noun="dashboard"
            icon={ChartColumn}
            purpose="A dashboard shows numbers, tables and charts that follow the data as it changes."
            entries={entries}
            chosen={bench.chosen}
            onChoose={bench.choose}
            onNew={bench.mayEdit ? begin : undefined}
          />
        );
      }}
    </Loaded>
  );
}
