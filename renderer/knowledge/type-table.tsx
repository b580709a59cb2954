import { ChartColumn, ListFilter } from 'lucide-react';
import { useState } from 'react';
import type { LinkShape, TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { ErrorCallout } from '../components/callout.tsx';
import type { MenuEntry } from '../components/menu.tsx';
import { Loaded } from '../components/states.tsx';
import { PassageDialog } from '../extraction/passage-dialog.tsx';
import { call } from '../gateway/call.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { columnCorrections } from './column-corrections.ts';
import { type Cursor, DataGrid, type Sort } from './data-grid.tsx';
import { type Filter, FilterDialog } from './filter-dialog.tsx';
import { FindDialog } from './find-dialog.tsx';
import { FixValueDialog } from './fix-value-dialog.tsx';
import { type Place, showTable, useChosen } from './place.ts';
import { ProfileDialog } from './profile-dialog.tsx';
import { sortEntries } from './sort-entries.ts';
import { tableCorrections } from './table-corrections.ts';
import { TableToolbar } from './table-toolbar.tsx';
import { useCorrections } from './use-corrections.tsx';
import { pageOf, useRows } from './use-rows.ts';

interface Props {
  place: Place;
  type: TypeShape;
  tables: TypeShape[];
  links: LinkShape[];
}

type Column = TypeShape['properties'][number];

export function TypeTable({ place, type, tables, links }: Props) {
  const operator = useHolds(OPERATORS);
  const [wantedSort, setSort] = useState<Sort>();
  const [range, setRange] = useState({ first: 0, last: 0 });
  const [active, setActive] = useState<Cursor>({ row: 0, column: 0 });
  const [filtering, setFiltering] = useState<Column>();
  const [profiling, setProfiling] = useState<Column>();
  const [finding, setFinding] = useState(false);
  const [cited, setCited] = useState<Row>();
  const { entriesOf, dialog } = useCorrections(place);
  const [fixing, setFixing] = useState<{ row: Row; property: string }>();
  // The column may have been renamed or hidden since.
  const propertyNamed = (wanted?: string) =>
    type.properties.find(({ name, hidden }) => name === wanted && !hidden);
  const sort = propertyNamed(wantedSort?.by) && wantedSort;
  const filters = (useChosen((state) => state.filters) ?? []).filter(({ property }) =>
    propertyNamed(property),
  );
  const query = { ...place, type: type.name, sort: sort && [sort], where: filters };
  const firstPage = useOperation('ontology.query', pageOf(query, 0), { keepPrevious: true });
  const { rowAt, error } = useRows(query, range.first, Math.max(range.first, range.last));

  const row = rowAt(active.row);
  const corrections = entriesOf(tableCorrections({ table: type, tables, links, row }));

  /** Tried first, so that a value which the column cannot hold is refused in the dialog. */
  async function addFilter(filter: Filter) {
    await call('ontology.query', { ...query, where: [filter], limit: 0 });
    setActive({ ...active, row: 0 });
    showTable(type.name, [...filters, filter]);
  }

  function menuFor(property: string): MenuEntry[] {
    const column = propertyNamed(property);
    if (!column) return [];
    const total = firstPage.data?.total ?? 0;
    return [
      ...sortEntries(property, sort, setSort),
      { label: 'Filter…', icon: ListFilter, onAction: () => setFiltering(column) },
      { label: 'Profile', icon: ChartColumn, onAction: () => setProfiling(column) },
      ...entriesOf(columnCorrections({ table: type, column, filters, total })),
    ];
  }

  return (
    <Loaded query={firstPage}>
      {({ rows, total, columns }) => (
        <>
          <TableToolbar
            onFind={() => setFinding(true)}
            onShowPassage={type.extracted && (() => setCited(row))}
            {...{ query, total, filters, links, row, corrections }}
          />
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
          {total > 0 && (
            <p className="grid-status muted small truncate">
              {operator && 'To correct a value, double-click it or press Enter. '}
              Space opens the row. A column’s header has more.
            </p>
          )}
          {filtering && (
            <FilterDialog
              property={filtering}
              onFilter={addFilter}
              onClose={() => setFiltering(undefined)}
            />
          )}
          {profiling && (
            <ProfileDialog
              place={place}
              type={type.name}
              column={profiling}
              onClose={() => setProfiling(undefined)}
            />
          )}
          {finding && <FindDialog {...{ place, tables }} onClose={() => setFinding(false)} />}
          {cited && type.extracted && (
            <PassageDialog
              kb={place.kb}
              extracted={type.extracted}
              row={cited}
              onClose={() => setCited(undefined)}
            />
          )}
          {dialog}
          {fixing && (
            <FixValueDialog {...fixing} {...{ type, place }} onClose={() => setFixing(undefined)} />
          )}
        </>
      )}
    </Loaded>
  );
}
