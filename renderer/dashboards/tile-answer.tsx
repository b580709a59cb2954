import './dashboards.css';
import { lazy, Suspense } from 'react';
import type { Tile } from '../../gateway/contract/knowledge/dashboards.ts';
import type { QueryAnswer } from '../../gateway/contract/knowledge/query.ts';
import { Details } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';
import { Loading } from '../components/states.tsx';
import { AnswerTable } from '../query-builder/answer-table.tsx';
import { isNumeric } from '../query-builder/paths.ts';
import { formatNumber } from '../text/format.ts';
import { formatFigure } from './format-figure.ts';

const Chart = lazy(() => import('./chart.tsx'));

/** An answer that does not suit the kind yet, as while it is being edited, shows as a table. */
export function TileAnswer({ title, kind, answer }: Omit<Tile, 'query'> & { answer: QueryAnswer }) {
  const {
    rows,
    total,
    columns: [first, ...series],
  } = answer;
  const table = <AnswerTable label={title || 'Preview'} answer={answer} />;
  if (kind === 'number' && first && series.length === 0 && total === 1) {
    return (
      <p className="tile-figure">
        <Exact>{formatFigure(rows[0]?.[first.name])}</Exact>
      </p>
    );
  }
  const isPlottable =
    rows.length > 0 && series.length > 0 && series.every(({ type }) => isNumeric(type));
  if (kind === 'table' || kind === 'number' || !isPlottable) return table;
  return (
    <>
      <Suspense fallback={<Loading />}>
        <Chart {...{ title, kind, answer }} />
      </Suspense>
      <Details
        summary={
          rows.length < total
            ? `The first ${formatNumber(rows.length)} of ${formatNumber(total)}, as a table`
            : 'As a table'
        }
      >
        {table}
      </Details>
    </>
  );
}
