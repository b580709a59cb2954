import { ArrowDownAZ, ArrowUpAZ, Eraser, KeyRound, ListFilter, Pencil } from 'lucide-react';
import { useState } from 'react';
import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import type { LinkShape, TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { ErrorCallout } from '../components/callout.tsx';
import type { MenuEntry } from '../components/menu.tsx';
import { NameDialog } from '../components/name-dialog.tsx';
import { Loaded } from '../components/states.tsx';
import { showFailure } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { type Cursor, DataGrid, type Sort } from './data-grid.tsx';
import { type Filter, FilterDialog } from './filter-dialog.tsx';
import { FixValueDialog } from './fix-value-dialog.tsx';
import { type Place, showTable, useChosen } from './place.ts';
import { TableToolbar } from './table-toolbar.tsx';
import { pageOf, useRows } from './use-rows.ts';

interface Props {
  place: Place;
  type: TypeShape;
  links: LinkShape[];
}

export function TypeTable({ place, type, links }: Props) {
  const operator = useHolds(OPERATORS);
  const [wantedSort, setSort] = useState<Sort>();
  const [range, setRange] = useState({ first: 0, last: 0 });
  const [active, setActive] = useState<Cursor>({ row: 0, column: 0 });
  const [filtering, setFiltering] = useState<TypeShape['properties'][number]>();
  const [renaming, setRenaming] = useState<string>();
  const [fixing, setFixing] = useState<{ row: Row; property: string }>();
  // The column may have been renamed since.
  const propertyNamed = (wanted?: string) => type.properties.find(({ name }) => name === wanted);
  const sort = propertyNamed(wantedSort?.by) && wantedSort;
  const filters = (useChosen((state) => state.filters) ?? []).filter(({ property }) =>
    propertyNamed(property),
  );
  const query = { ...place, type: type.name, sort: sort && [sort], where: filters };
  const firstPage = useOperation('ontology.query', pageOf(query, 0), { keepPrevious: true });
  const { rowAt, error } = useRows(query, range.first, Math.max(range.first, range.last));

  const correct = (change: Change) => propose('ontology.correct', { ...place, changes: [change] });
  const consequence =
    place.branch === undefined
      ? 'This changes main, so you will see a card first.'
      : `This changes only the branch ${place.branch}.`;

  /** Tried first, so that a value which the column cannot hold is refused in the dialog. */
  async function addFilter(filter: Filter) {
    await call('ontology.query', { ...query, where: [filter], limit: 0 });
    setActive({ ...active, row: 0 });
    showTable(type.name, [...filters, filter]);
  }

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
      { label: 'Filter…', icon: ListFilter, onAction: () => setFiltering(propertyNamed(property)) },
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
          <TableToolbar row={rowAt(active.row)} {...{ query, total, filters, links }} />
          <DataGrid
            onMove={setActive}
            label={type.name}
            keys={type.key}
            sample={rows}
            onRange={setRange}
            onEdit={operator ? (row, property) => setFixing({ row, property }) : undefined}
            {...{ columns, total, rowAt, sort, active, menuFor }}
          />
          <ErrorCallout error={error} />
          {operator && total > 0 && (
            <p className="grid-status muted small truncate">
              To correct a value, double-click it or press Enter.
            </p>
          )}
          {filtering && (
            <FilterDialog
              property={filtering}
              onFilter={addFilter}
              onClose={() => setFiltering(undefined)}
            />
          )}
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
