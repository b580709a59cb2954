import type { ReactNode } from 'react';

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** `actions` sits at the end of the row, and its header is for screen readers alone. */
  kind?: 'number' | 'actions';
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey?: (row: Row) => string | number;
}

/** For up to a few hundred rows. Longer lists belong in a `VirtualList`. */
export function Table<Row>({ label, columns, rows, rowKey }: Props<Row>) {
  return (
    <div className="table-frame" tabIndex={0}>
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, kind }, index) => (
              <th key={index} scope="col" className={kind}>
                <span className={kind === 'actions' ? 'visually-hidden' : undefined}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, rowIndex) => (
            <tr key={rowKey?.(row) ?? rowIndex}>
              {columns.map(({ cell, kind }, index) => (
                <td key={index} className={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
