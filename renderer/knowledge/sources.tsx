import type { Source } from '../../gateway/contract/knowledge/sources.ts';
import { Badge } from '../components/badge.tsx';
import { Exact } from '../components/exact.tsx';
import { Page } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { type Column, Table } from '../components/table.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { draggedAs } from '../drawer/context-drop.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { formatBytes, formatCount, formatInstant, humanise } from '../text/format.ts';
import { NoData } from './no-data.tsx';
import { SourceMenu } from './source-menu.tsx';

function contentOf({ rows, passages }: Source): string {
  if (rows !== undefined) return formatCount(rows, 'row');
  return passages === undefined ? '' : formatCount(passages, 'passage');
}

const COLUMNS: Column<Source>[] = [
  {
    header: 'File',
    cell: ({ name, kind, status, reason, notes = [] }) => (
      <>
        <span {...(kind === 'document' && status === 'ready' && draggedAs({ kind, name }))}>
          <Exact>{name}</Exact>
        </span>
        {[...(reason ? [reason] : []), ...notes].map((note, index) => (
          <p key={index} className="muted small">
            <Exact>{note}</Exact>
          </p>
        ))}
      </>
    ),
  },
  {
    header: 'Status',
    cell: ({ status }) => (
      <Badge tone={status === 'refused' ? 'failed' : 'neutral'}>
        {status === 'purged' ? 'Erased' : humanise(status)}
      </Badge>
    ),
  },
  { header: 'Holds', kind: 'number', cell: contentOf },
  { header: 'Size', kind: 'number', cell: ({ sizeBytes }) => formatBytes(sizeBytes) },
  { header: 'Imported', kind: 'number', cell: ({ importedAt }) => formatInstant(importedAt) },
];

function SourceTable({ kb, sources }: { kb: string; sources: Source[] }) {
  const menu: Column<Source> = {
    header: 'Actions',
    kind: 'actions',
    cell: (source) => <SourceMenu kb={kb} source={source} />,
  };
  const refusedFirst = sources.toSorted(
    (a, b) => Number(b.status === 'refused') - Number(a.status === 'refused'),
  );
  const { shown, more } = useShowMore(refusedFirst, 'file');
  return (
    <Page>
      <Table label="Sources" columns={[...COLUMNS, menu]} rows={shown} rowKey={({ id }) => id} />
      {more}
    </Page>
  );
}

export function Sources({ kb }: { kb: string }) {
  return (
    <Loaded query={useOperation('source.list', { kb, all: true })}>
      {({ sources }) => (sources.length ? <SourceTable kb={kb} sources={sources} /> : <NoData />)}
    </Loaded>
  );
}
