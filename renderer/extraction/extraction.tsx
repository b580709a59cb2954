import { Plus, ScanText } from 'lucide-react';
import { useState } from 'react';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Source } from '../../gateway/contract/knowledge/sources.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { Exact } from '../components/exact.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { type Column, Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { type Place, showTable } from '../knowledge/place.ts';
import { formatNumber } from '../text/format.ts';
import { ExtractDialog, wantedOf } from './extract-dialog.tsx';
import { Landed, Registers, UnderWay } from './runs.tsx';

const ABOUT =
  'The local model reads each passage of your documents and copies out the values that you name.';

const COLUMNS: Column<TypeShape>[] = [
  {
    header: 'Table',
    cell: ({ name }) => (
      <Button variant="link" onPress={() => showTable(name)}>
        <Exact>{name}</Exact>
      </Button>
    ),
  },
  {
    header: 'Columns',
    cell: (type) => (
      <Exact>
        {wantedOf(type)
          .map(({ name }) => name)
          .join(', ')}
      </Exact>
    ),
  },
  {
    header: 'Documents',
    kind: 'number',
    cell: ({ extracted }) => formatNumber(extracted?.sources.length ?? 0),
  },
  { header: 'Rows', kind: 'number', cell: ({ objects = 0 }) => formatNumber(objects) },
];

function ExtractedTables({ place, documents }: { place: Place; documents: Source[] }) {
  const mayExtract = useHolds(OPERATORS) && documents.length > 0;
  const ontology = useOperation('ontology.get', { ...place, includeHidden: true });
  const [asking, setAsking] = useState<{ again?: TypeShape }>();
  const again: Column<TypeShape> = {
    header: 'Actions',
    kind: 'actions',
    cell: (type) =>
      mayExtract && (
        <Button
          aria-label={`Extract again: ${type.name}`}
          onPress={() => setAsking({ again: type })}
        >
          Extract again…
        </Button>
      ),
  };
  const start = mayExtract && (
    <Button variant="primary" icon={Plus} onPress={() => setAsking({})}>
      Extract a table…
    </Button>
  );
  const none =
    documents.length === 0
      ? 'There is no document to read yet. Import a PDF, Word, HTML, Markdown or text file.'
      : `None on ${place.branch ?? 'main'}. An extracted table starts on a branch.`;
  return (
    <Section title="Extracted tables" description={ABOUT} actions={start}>
      <Loaded query={ontology}>
        {({ types }) => {
          const rows = types.filter(({ extracted }) => extracted);
          if (rows.length === 0) return <p className="muted">{none}</p>;
          return (
            <Table
              label="Extracted tables"
              columns={[...COLUMNS, again]}
              rows={rows}
              rowKey={({ name }) => name}
            />
          );
        }}
      </Loaded>
      {asking && (
        <ExtractDialog {...{ place, documents }} {...asking} onClose={() => setAsking(undefined)} />
      )}
    </Section>
  );
}

function Off({ kb }: { kb: string }) {
  const enable = useHolds(OPERATORS) && (
    <TaskButton variant="primary" task={() => propose('extraction.enable', { kb })}>
      Switch extraction on…
    </TaskButton>
  );
  return (
    <Empty icon={ScanText} title="Extraction is off" action={enable}>
      {ABOUT} Each run waits for approval, and its rows land on a branch.
    </Empty>
  );
}

export function Extraction({ place }: { place: Place }) {
  const { kb } = place;
  const status = useOperation('extraction.status', { kb });
  const list = useOperation('source.list', { kb });
  const isDocument = ({ kind, status }: Source) => kind === 'document' && status === 'ready';
  if (status.data?.enabled === false) return <Off kb={kb} />;
  return (
    <Loaded query={status}>
      {() => (
        <Page>
          <UnderWay kb={kb} />
          <Landed place={place} />
          <Loaded query={list}>
            {({ sources }) => (
              <ExtractedTables place={place} documents={sources.filter(isDocument)} />
            )}
          </Loaded>
          <Registers kb={kb} />
        </Page>
      )}
    </Loaded>
  );
}
