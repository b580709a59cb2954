import { type ReactNode, useState } from 'react';
import type { Query, QueryAnswer } from '../../gateway/contract/knowledge/query.ts';
import { ErrorCallout } from '../components/callout.tsx';
import { type Cursor, DataGrid, type Sort } from '../knowledge/data-grid.tsx';
import type { Place } from '../knowledge/place.ts';
import { sortEntries } from '../knowledge/sort-entries.ts';
import { useRows } from '../knowledge/use-rows.ts';
import { formatCount, formatNumber } from '../text/format.ts';

interface Props {
  place: Place;
  query: Query;
  firstPage: QueryAnswer;
  onSort: (sort?: Sort) => void;
  actions: ReactNode;
}

/** The whole answer to a query, read a page at a time as it is scrolled. */
export function AnswerGrid({ place, query, firstPage, onSort, actions }: Props) {
  const { rows, columns, total: matching } = firstPage;
  const [range, setRange] = useState({ first: 0, last: 0 });
  const [active, setActive] = useState<Cursor>({ row: 0, column: 0 });
  const { rowAt, error } = useRows(
    { ...place, ...query },
    range.first,
    Math.max(range.first, range.last),
  );
  const total = Math.min(matching, query.limit ?? matching);
  const [order] = query.sort ?? [];
  const sort = order && { by: order.by, direction: order.direction ?? 'asc' };
  return (
    <>
      <div className="table-toolbar row">
        <span className="muted grow" role="status">
          {total < matching && `${formatNumber(total)} of `}
          {formatCount(matching, 'row')}
        </span>
        {actions}
      </div>
      <DataGrid
        label="Answer"
        keys={[]}
        sample={rows}
        onMove={setActive}
        onRange={setRange}
        menuFor={(name) => sortEntries(name, sort, onSort)}
        {...{ columns, total, rowAt, sort, active }}
      />
      <ErrorCallout error={error} />
    </>
  );
}
