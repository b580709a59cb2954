import { History } from 'lucide-react';
import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { Exact } from '../components/exact.tsx';
import { Pager } from '../components/pager.tsx';
import { Page } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { type Column, Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { request } from '../gateway/bridge.ts';
import { openCard } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatCount, formatInstant } from '../text/format.ts';

type Version = ResultOf<'ontology.history'>['versions'][number];

const PAGE = 100;
const CHANGES_SHOWN = 3;

function summaryOf({ changes }: Version): string {
  const more = changes.length - CHANGES_SHOWN;
  return [
    ...changes.slice(0, CHANGES_SHOWN),
    ...(more > 0 ? [formatCount(more, 'more change')] : []),
  ].join('; ');
}

const COLUMNS: Column<Version>[] = [
  { header: 'Version', kind: 'number', cell: ({ version }) => version },
  { header: 'What changed', cell: (version) => <Exact>{summaryOf(version)}</Exact> },
  { header: 'Approved by', cell: ({ approver }) => approver },
  { header: 'When', kind: 'number', cell: ({ at }) => formatInstant(at) },
  {
    header: 'Actions',
    kind: 'actions',
    cell: ({ action, version }) => (
      <TaskButton
        variant="quiet"
        aria-label={`Show the card of version ${version}`}
        task={() => request('action', { id: action }).then(openCard)}
      >
        Show the card
      </TaskButton>
    ),
  },
];

/** The versions of main. Each leads to its card, from which it can be undone. */
export function Versions({ kb }: { kb: string }) {
  const [offset, setOffset] = useState(0);
  return (
    <Loaded query={useOperation('ontology.history', { kb, offset, limit: PAGE })}>
      {({ versions, total }) =>
        total === 0 ? (
          <Empty icon={History} title="Main has not changed yet" />
        ) : (
          <Page>
            <Table
              label="Versions"
              columns={COLUMNS}
              rows={versions}
              rowKey={({ version }) => version}
            />
            <Pager offset={offset} size={PAGE} total={total} onChange={setOffset} />
          </Page>
        )
      }
    </Loaded>
  );
}
