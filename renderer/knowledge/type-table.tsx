import { ArrowDownAZ, ArrowUpAZ, Eraser, KeyRound, Pencil } from 'lucide-react';
import { useState } from 'react';
import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { ErrorCallout } from '../components/callout.tsx';
import type { MenuEntry } from '../components/menu.tsx';
import { NameDialog } from '../components/name-dialog.tsx';
import { Loaded } from '../components/states.tsx';
import { showFailure } from '../components/toasts.tsx';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatCount } from '../text/format.ts';
import { DataGrid, type Sort } from './data-grid.tsx';
import { FixValueDialog } from './fix-value-dialog.tsx';
import type { Place } from './place.ts';
import { pageOf, useRows } from './use-rows.ts';

export function TypeTable({ place, type }: { place: Place; type: TypeShape }) {
  const operator = useHolds(OPERATORS);
  const [wantedSort, setSort] = useState<Sort>();
  const [range, setRange] = useState({ first: 0, last: 0 });
  const [renaming, setRenaming] = useState<string>();
  const [fixing, setFixing] = useState<{ row: Row; property: string }>();
  // The column may have been renamed since.
  const sort = type.properties.some(({ name }) => name === wantedSort?.by) ? wantedSort : undefined;
  const query = { ...place, type: type.name, sort: sort && [sort] };
  const firstPage = useOperation('ontology.query', pageOf(query, 0), { keepPrevious: true });
  const { rowAt, error } = useRows(query, range.first, range.last);

  const correct = (change: Change) => propose('ontology.correct', { ...place, changes: [change] });
  const consequence =
    place.branch === undefined
      ? 'This changes main, so you will see a card first.'
      : `This changes only the branch ${place.branch}.`;

  function menuFor(property: string): MenuEntry[] {
    const start = (change: Change) => () => void correct(change).catch(showFailure);
    const sorts = [
      {
        label: 'Sort ascending',
        icon: ArrowDownAZ,
        onAction: () => setSort({ by: property, direction: 'asc' }),
      },
      {
        label: 'Sort descending',
        icon: ArrowUpAZ,
        onAction: () => setSort({ by: property, direction: 'desc' }),
      },
    ];
    if (!operator) return sorts;
    return [
      ...sorts,
      { label: 'Rename…', icon: Pencil, onAction: () => setRenaming(property) },
      {
        label: 'Use as the key',
        icon: KeyRound,
        onAction: start({ kind: 'set_key', type: type.name, properties: [property] }),
      },
      {
        label: 'Trim spaces',
        icon: Eraser,
        onAction: start({ kind: 'trim_values', type: type.name, property }),
      },
    ];
  }

  return (
    <Loaded query={firstPage}>
      {({ rows, total, columns }) => (
        <>
          <DataGrid
            label={type.name}
            keys={type.key}
            sample={rows}
            onRange={setRange}
            onEdit={operator ? (row, property) => setFixing({ row, property }) : undefined}
            {...{ columns, total, rowAt, sort, menuFor }}
          />
          <ErrorCallout error={error} />
          <p className="grid-status muted small truncate">
            {formatCount(total, 'row')}
            {operator && total > 0 && ' · To correct a value, double-click it or press Enter'}
          </p>
          {renaming !== undefined && (
            <NameDialog
              title={`Rename ${renaming}`}
              label="New name"
              description={consequence}
              initial={renaming}
              submitLabel="Rename"
              onSubmit={(to) =>
                correct({ kind: 'rename_property', type: type.name, property: renaming, to })
              }
              onClose={() => setRenaming(undefined)}
            />
          )}
          {fixing && (
            <FixValueDialog
              {...fixing}
              {...{ type, consequence, correct }}
              onClose={() => setFixing(undefined)}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
