import { Bar, CartesianGrid, ComposedChart, Legend, Line, Tooltip, XAxis, YAxis } from 'recharts';
import type { QueryAnswer, Row } from '../../gateway/contract/knowledge/query.ts';
import { formatFigure } from './format-figure.ts';

/** Amber and red have meanings of their own, so series take neither. */
const COLOURS = ['var(--accent)', 'var(--series-2)', 'var(--series-3)', 'var(--text-muted)'];
const DASHES = [undefined, '6 3', '2 3', '10 3 2 3'];
const LABEL_CHARS = 16;
const MOST_DOTS = 40;
/** Up to this many bars lie on their side, where each has room for its label. */
const MOST_ROWS = 30;
const ROW_PX = 24;
const HEIGHT_PX = 240;
const short = new Intl.NumberFormat(undefined, {
  notation: 'compact',
  maximumSignificantDigits: 4,
});

function shortened(label: string): string {
  return label.length > LABEL_CHARS ? `${label.slice(0, LABEL_CHARS - 1)}…` : label;
}

interface Props {
  title: string;
  kind: 'bar' | 'line';
  answer: QueryAnswer;
}

export default function Chart({ title, kind, answer: { rows, columns } }: Props) {
  const [label = '', ...series] = columns.map(({ name }) => name);
  const lies = kind === 'bar' && rows.length <= MOST_ROWS;
  const axis = {
    stroke: 'var(--line-strong)',
    tick: { fill: 'var(--text-muted)' },
    tickLine: false,
  };
  // The library would read a name with a dot in it as a path, so values are looked up by function.
  const labels = {
    ...axis,
    type: 'category',
    dataKey: (row: Row) => String(row[label] ?? '(empty)'),
    tickFormatter: shortened,
  } as const;
  const values = {
    ...axis,
    type: 'number',
    axisLine: false,
    tickFormatter: (value: number) => short.format(value),
  } as const;
  const height = lies ? Math.max(HEIGHT_PX, rows.length * ROW_PX + 40) : HEIGHT_PX;
  return (
    <ComposedChart
      responsive
      className="chart"
      aria-label={title}
      width="100%"
      height={height}
      data={rows}
      layout={lies ? 'vertical' : 'horizontal'}
      margin={{ top: 8, right: 24 }}
    >
      <CartesianGrid stroke="var(--line)" vertical={lies} horizontal={!lies} />
      <XAxis {...(lies ? values : labels)} minTickGap={16} interval="preserveStartEnd" />
      <YAxis {...(lies ? labels : values)} width="auto" interval={0} />
      <Tooltip
        isAnimationActive={false}
        wrapperClassName="chart-tip"
        cursor={{ stroke: 'var(--line-strong)' }}
        formatter={(value) => formatFigure(Number(value))}
      />
      {series.length > 1 && <Legend />}
      {series.map((name, at) => {
        const colour = COLOURS[at % COLOURS.length];
        const common = { name, dataKey: (row: Row) => row[name], isAnimationActive: false };
        return kind === 'bar' ? (
          <Bar key={name} {...common} fill={colour} radius={2} maxBarSize={28} />
        ) : (
          <Line
            key={name}
            {...common}
            stroke={colour}
            strokeWidth={2}
            strokeDasharray={DASHES[at % DASHES.length]}
            dot={rows.length <= MOST_DOTS && { r: 2.5, fill: colour, strokeDasharray: '0' }}
          />
        );
      })}
    </ComposedChart>
  );
}
