import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import { CloseRow, Dialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Loaded } from '../components/states.tsx';
import { type Column, Table } from '../components/table.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { formatNumber } from '../text/format.ts';
import { CellText } from './cell-text.tsx';
import { TYPE_WORDS } from './column-corrections.ts';
import type { Place } from './place.ts';

const COMMONEST: Column<ResultOf<'ontology.profile'>['commonest'][number]>[] = [
  { header: 'Commonest values', cell: ({ value }) => <CellText value={value} /> },
  { header: 'Rows', kind: 'number', cell: ({ count }) => formatNumber(count) },
];

interface Props {
  place: Place;
  type: string;
  column: TypeShape['properties'][number];
  onClose: () => void;
}

export function ProfileDialog({ place, type, column, onClose }: Props) {
  const { name, description, formula } = column;
  const profile = useOperation('ontology.profile', { ...place, type, property: name });
  return (
    <Dialog title={`Profile of ${name}`} onClose={onClose}>
      <Loaded query={profile}>
        {({ objects, empty, distinct, range: [range], commonest }) => (
          <>
            <Facts
              facts={{
                Description: description ? <Exact>{description}</Exact> : undefined,
                Formula: formula && <Exact>{formula}</Exact>,
                Type: TYPE_WORDS[column.type],
                'Rows in the table': formatNumber(objects),
                Empty: formatNumber(empty),
                'Different values': formatNumber(distinct),
                Lowest: range && <CellText value={range.min} />,
                Highest: range && <CellText value={range.max} />,
                Mean: typeof range?.mean === 'number' && formatNumber(range.mean),
              }}
            />
            {commonest.length > 0 && (
              <Table label="Commonest values" columns={COMMONEST} rows={commonest} />
            )}
          </>
        )}
      </Loaded>
      <CloseRow onClose={onClose} />
    </Dialog>
  );
}
