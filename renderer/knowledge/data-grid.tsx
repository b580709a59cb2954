import { ArrowDown, ArrowUp, ChevronDown, KeyRound } from 'lucide-react';
import { type KeyboardEvent, useEffect, useEffectEvent, useId, useMemo, useState } from 'react';
import { Button } from 'react-aria-components';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import type { ColumnType } from '../../gateway/contract/knowledge/reading.ts';
import { Exact } from '../components/exact.tsx';
import { Menu, type MenuEntry } from '../components/menu.tsx';
import { rowsMovedBy, rowWindow, scrolledTo, useViewport } from '../components/row-window.ts';
import { formatNumber } from '../text/format.ts';
import { layOutColumns, ROW_PX } from './grid-geometry.ts';
import { GridRow } from './grid-row.tsx';
import { RowDialog } from './row-dialog.tsx';

export interface Sort {
  by: string;
  direction: 'asc' | 'desc';
}

export interface Cursor {
  row: number;
  column: number;
}

interface Props {
  label: string;
  columns: { name: string; type: ColumnType }[];
  keys: string[];
  total: number;
  /** The first rows, from which the columns get their widths. */
  sample: Row[];
  sort: Sort | undefined;
  /** The cell that the cursor is in. */
  active: Cursor;
  onMove: (cursor: Cursor) => void;
  rowAt: (index: number) => Row | undefined;
  onRange: (range: { first: number; last: number }) => void;
  menuFor: (column: string) => MenuEntry[];
  /** Without it, Enter and a double click open the row, as Space always does. */
  onEdit?: (row: Row, column: string) => void;
}

const SPARE_PX = 400;
const SORTS = { asc: 'ascending', desc: 'descending' } as const;

/** Draws only the rows and columns in view, so a table of any size costs the same. */
export function DataGrid({
  label,
  columns,
  keys,
  total,
  sample,
  sort,
  active,
  onMove,
  rowAt,
  onRange,
  menuFor,
  onEdit,
}: Props) {
  const { ref, view } = useViewport(ROW_PX);
  const activeId = useId();
  const [opened, setOpened] = useState<Row>();

  const laidOut = useMemo(() => layOutColumns(columns, sample, keys), [columns, sample, keys]);
  const { heightPx, scale, topPx, shiftPx, first, last } = rowWindow(
    total,
    ROW_PX,
    view.height,
    view.top,
  );
  useEffect(() => onRange({ first, last }), [onRange, first, last]);

  const width = laidOut.reduce((sum, { widthPx }) => sum + widthPx, 0);
  const inView = useMemo(() => {
    const [fromPx, toPx] = [view.left - SPARE_PX, view.left + view.width + SPARE_PX];
    return laidOut.filter(({ leftPx, widthPx }) => leftPx + widthPx > fromPx && leftPx < toPx);
  }, [laidOut, view.left, view.width]);
  const paddingLeft = inView[0]?.leftPx;
  const activeIsDrawn =
    active.row >= first &&
    active.row <= last &&
    inView.some(({ index }) => index === active.column);

  const activeRow = rowAt(active.row);
  const activeName = columns[active.column]?.name;

  function activate() {
    if (!onEdit) setOpened(activeRow);
    else if (activeRow && activeName !== undefined) onEdit(activeRow, activeName);
  }

  // With nothing selected, the event goes to the page and not to what has the focus.
  const onCopy = useEffectEvent((event: ClipboardEvent) => {
    const isOurs = document.activeElement === ref.current && getSelection()?.type !== 'Range';
    if (!isOurs || !activeRow || activeName === undefined) return;
    event.preventDefault();
    event.clipboardData?.setData('text/plain', String(activeRow[activeName] ?? ''));
  });
  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener('copy', (event) => onCopy(event), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget) return;
    const rows = rowsMovedBy(event.key, total, view.height / ROW_PX);
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (rows === undefined && sideways === undefined && !['Enter', ' '].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Enter') return activate();
    if (event.key === ' ') return setOpened(activeRow);
    const row = Math.max(0, Math.min(total - 1, active.row + (rows ?? 0)));
    const column = laidOut[active.column + (sideways ?? 0)] ?? laidOut[active.column];
    if (!column) return;
    onMove({ row, column: column.index });
    ref.current?.scrollTo({
      top: scrolledTo(topPx, view.height, row * ROW_PX, (row + 1) * ROW_PX) / scale,
      left: scrolledTo(view.left, view.width, column.leftPx, column.leftPx + column.widthPx),
    });
  }

  function drawRow(index: number) {
    const activeColumn = index === active.row ? active.column : undefined;
    return (
      <GridRow
        key={index}
        row={rowAt(index)}
        columns={inView}
        onPoint={onMove}
        {...{ index, activeColumn, activeId }}
      />
    );
  }

  return (
    <div
      ref={ref}
      className="grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={total + 1}
      aria-colcount={columns.length}
      aria-activedescendant={activeIsDrawn ? activeId : undefined}
      onKeyDown={onKeyDown}
    >
      <div role="row" aria-rowindex={1} className="grid-head" style={{ width, paddingLeft }}>
        {inView.map(({ name, type, index, widthPx }) => {
          const direction = sort?.by === name ? sort.direction : undefined;
          const Arrow = direction ? { asc: ArrowUp, desc: ArrowDown }[direction] : ChevronDown;
          return (
            <div
              key={name}
              role="columnheader"
              aria-colindex={index + 1}
              aria-sort={direction && SORTS[direction]}
              className={`grid-${type}`}
              style={{ width: widthPx }}
            >
              <Menu entries={menuFor(name)}>
                <Button className="grid-header">
                  {keys.includes(name) && <KeyRound aria-label="Key" role="img" />}
                  <span className="truncate">
                    <Exact>{name}</Exact>
                  </span>
                  <Arrow aria-hidden className="grid-arrow" />
                </Button>
              </Menu>
            </div>
          );
        })}
      </div>
      <div
        role="rowgroup"
        className="grid-body"
        style={{ width, height: heightPx }}
        onDoubleClick={activate}
      >
        <div style={{ translate: `0 ${first * ROW_PX + shiftPx}px` }}>
          {Array.from({ length: last - first + 1 }, (_, offset) => drawRow(first + offset))}
        </div>
      </div>
      {opened && (
        <RowDialog
          title={`Row ${formatNumber(active.row + 1)}`}
          columns={columns}
          row={opened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </div>
  );
}
