import { memo } from 'react';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { Exact } from '../components/exact.tsx';
import type { GridColumn } from './grid-geometry.ts';

/** More than the widest column can show. */
const CELL_CHARS = 120;

interface Props {
  index: number;
  /** Unset until its page has been read. */
  row: Row | undefined;
  columns: GridColumn[];
  /** Set when the cursor is in this row. */
  activeColumn: number | undefined;
  activeId: string;
  onPoint: (cell: { row: number; column: number }) => void;
}

/** Nothing here changes with the scroll position, so scrolling draws only the rows that arrive. */
export const GridRow = memo(function GridRow({
  index,
  row,
  columns,
  activeColumn,
  activeId,
  onPoint,
}: Props) {
  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      aria-busy={!row}
      aria-selected={activeColumn !== undefined}
      className="grid-row"
      style={{ paddingLeft: columns[0]?.leftPx }}
    >
      {columns.map(({ name, type, index: column, widthPx }) => (
        <div
          key={name}
          role="gridcell"
          aria-colindex={column + 1}
          id={column === activeColumn ? activeId : undefined}
          className={`grid-cell grid-${type}`}
          style={{ width: widthPx }}
          onMouseDown={() => onPoint({ row: index, column })}
        >
          <Exact>{String(row?.[name] ?? '').slice(0, CELL_CHARS)}</Exact>
        </div>
      ))}
    </div>
  );
});
