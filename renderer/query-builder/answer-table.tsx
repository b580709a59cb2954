import './query-builder.css';
import type { Cell } from '../../gateway/contract/json.ts';
import type { QueryAnswer, Row } from '../../gateway/contract/knowledge/query.ts';
import { Exact } from '../components/exact.tsx';
import { type Column, Table } from '../components/table.tsx';
import { formatCount, formatNumber } from '../text/format.ts';
import { isNumeric } from './paths.ts';

const CELL_CHARS = 200;

/** As it is stored, so that a year or an id gains no separators. */
export function CellText({ value }: { value: Cell | undefined }) {
  const text = String(value ?? '');
  return <Exact>{text.length > CELL_CHARS ? `${text.slice(0, CELL_CHARS)}…` : text}</Exact>;
}

export function AnswerTable({ label, answer }: { label: string; answer: QueryAnswer }) {
  const { rows, total } = answer;
  const columns = answer.columns.map(({ name, type }): Column<Row> => ({
    header: name,
    kind: isNumeric(type) ? 'number' : undefined,
    cell: (row) => <CellText value={row[name]} />,
  }));
  const all = formatCount(total, 'row');
  return (
    <div className="stack-tight answer">
      {rows.length > 0 && <Table {...{ label, columns, rows }} />}
      <p className="muted small">
        {rows.length < total ? `${formatNumber(rows.length)} of ${all}` : all}
      </p>
    </div>
  );
}
