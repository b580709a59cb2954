import { BellRing } from 'lucide-react';
import { Badge } from '../components/badge.tsx';
import { Page } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { type Entry, SavedBrowser } from '../definitions/saved-browser.tsx';
import { SavedEditor } from '../definitions/saved-editor.tsx';
import { useWorkbench } from '../definitions/use-workbench.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import type { Place } from '../knowledge/place.ts';
import { finishedQuery } from '../query-builder/finished-query.ts';
import { Alerts, OpenAlertCount } from './alerts.tsx';
import { MonitorDetail } from './monitor-detail.tsx';
import { type MonitorDraft, MonitorFields } from './monitor-fields.tsx';
import { ALL_ALERTS } from './use-alerts.ts';

export function MonitorsLabel({ kb }: { kb: string }) {
  return (
    <>
      Monitors <OpenAlertCount kb={kb} />
    </>
  );
}

export function Monitors({ place }: { place: Place }) {
  const { kb, branch } = place;
  const bench = useWorkbench<MonitorDraft>('monitor', place);
  const list = useOperation('monitor.list', place);
  const hasAlerts = Boolean(useOperation('monitor.alerts', { kb, limit: 0 }).data?.total);
  const { editing } = bench;
  const allAlerts: Entry = {
    id: ALL_ALERTS,
    label: 'All alerts',
    badge: <OpenAlertCount kb={kb} />,
    content: (
      <Page>
        <Alerts kb={kb} />
      </Page>
    ),
  };
  return (
    <Loaded query={list}>
      {({ monitors }) => {
        if (editing) {
          const { draft, isNew } = editing;
          const isLive =
            !isNew && monitors.some(({ name, enabled }) => name === draft.name && enabled);
          const enabled = isLive || draft.enabled;
          return (
            <SavedEditor
              {...{ bench, editing, existing: monitors }}
              submitLabel={enabled ? 'Save…' : 'Save as a draft'}
              save={(heading) =>
                propose('monitor.save', {
                  kb,
                  ...draft,
                  ...heading,
                  enabled,
                  query: finishedQuery(draft.query),
                })
              }
            >
              <MonitorFields {...{ kb, draft, isLive }} onChange={bench.change} />
            </SavedEditor>
          );
        }
        const entries = monitors.map((monitor) => ({
          id: monitor.name,
          label: monitor.name,
          badge: monitor.problem ? (
            <Badge tone="failed">Broken</Badge>
          ) : (
            !monitor.enabled && <Badge>Draft</Badge>
          ),
          content: <MonitorDetail {...{ place, monitor, bench }} />,
        }));
        return (
          <SavedBrowser
            noun="monitor"
            icon={BellRing}
            purpose="A monitor watches a query, and alerts you when a number crosses a threshold or an object comes to match."
            entries={hasAlerts && branch === undefined ? [allAlerts, ...entries] : entries}
            chosen={bench.chosen}
            onChoose={bench.choose}
            onNew={
              bench.mayEdit ? () => bench.begin({ name: '', enabled: false }, true) : undefined
            }
          />
        );
      }}
    </Loaded>
  );
}
