import type Database from 'better-sqlite3';
import type { ColumnType } from '../../contract/knowledge/reading.ts';
import { DAY_MS } from '../../contract/limits.ts';
import { findSensitive, replaceSpans } from '../../formats/sensitive-text.ts';
import type { Value } from '../reading/content.ts';
import { datetimeText } from '../reading/date-formats.ts';
import { convert, type Spelling } from './convert.ts';
import { allOf, anyOf } from './sql.ts';

type Sql = (args: string[]) => string;

function infix(operator: string): Sql {
  return ([a, b]) => `(${a} ${operator} ${b})`;
}

function named(name: string): Sql {
  return (args) => `${name}(${args.join(', ')})`;
}

/** Pairs of `from` and `to` follow the value. An empty `from` needs IS, which CASE x lacks. */
function mapSql([value, ...pairs]: string[]): string {
  const cases = pairs.flatMap((from, index) =>
    index % 2 ? [] : `WHEN ${value} IS ${from} THEN ${pairs[index + 1]}`,
  );
  return `CASE ${cases.join(' ')} ELSE ${value} END`;
}

/** Everything that an expression can do. Stored corrections refer to these names. */
export const FUNCTIONS = {
  '+': infix('+'),
  '-': infix('-'),
  '*': infix('*'),
  '/': ([a, b]) => `(1.0 * ${a} / ${b})`,
  clean: ([value]) => `clean_sum(${value}, 0)`,
  clean_sum: named('clean_sum'),
  clean_difference: ([a, b]) => `clean_sum(${a}, -(${b}))`,
  eq: infix('='),
  ne: infix('IS NOT'),
  lt: infix('<'),
  lte: infix('<='),
  gt: infix('>'),
  gte: infix('>='),
  in: ([value, ...list]) => `(${value} IN (${list.join(', ')}))`,
  like: ([value, pattern]) => `(${value} LIKE ${pattern} ESCAPE '\\')`,
  is_empty: ([value]) => `(${value} IS NULL)`,
  not: ([condition]) => `(${condition} IS NOT true)`,
  all: allOf,
  any: anyOf,
  if: ([condition, then, otherwise]) => `iif(${condition}, ${then}, ${otherwise})`,
  map: mapSql,
  abs: named('abs'),
  round: named('round'),
  coalesce: named('coalesce'),
  concat: (args) => `nullif(${named('concat')(args)}, '')`,
  length: named('length'),
  lower: named('lower_text'),
  fold: named('fold_text'),
  upper: named('upper_text'),
  trim: named('trim_text'),
  replace: (args) => `nullif(${named('replace')(args)}, '')`,
  part: named('text_part'),
  rest: named('text_rest'),
  redact: named('redact_text'),
  convert: named('convert_value'),
  day: ([date]) => `substr(${date}, 1, 10)`,
  week: ([date]) => `date(${date}, '-6 days', 'weekday 1')`,
  month: ([date]) => `substr(${date}, 1, 7)`,
  quarter: ([date]) => `(substr(${date}, 1, 5) || 'Q' || ((substr(${date}, 6, 2) + 2) / 3))`,
  year: ([date]) => `CAST(substr(${date}, 1, 4) AS INTEGER)`,
  days_between: ([from, to]) => `(julianday(${to}) - julianday(${from}))`,
  add_days: named('add_days'),
  shift: ([date, modifier]) => `date(${date}, ${modifier}, 'floor')`,
} satisfies Record<string, Sql>;

export type FunctionName = keyof typeof FUNCTIONS;

function onText<Rest extends unknown[]>(
  change: (text: string, ...rest: Rest) => string | undefined,
) {
  return (text: string | null, ...rest: Rest) =>
    text === null ? null : change(text, ...rest) || null;
}

const WHOLE_SECONDS_CHARS = 'yyyy-mm-dd hh:mm:ss'.length;
const SURE_DIGITS = 14;
const NOISE = 4 * Number.EPSILON;

/** The short decimal that the sum misses only by rounding, if there is one. A third stays a third. */
function cleanSum(a: number | null, b: number | null): number | null {
  if (a === null || b === null) return null;
  const sum = a + b;
  const size = Math.max(Math.abs(a), Math.abs(b));
  const scale = 10 ** Math.max(0, SURE_DIGITS - Math.ceil(Math.log10(size)));
  const short = Math.round(sum * scale) / scale;
  return Math.abs(short - sum) <= size * NOISE ? short + 0 : sum;
}

/** A date stays a date. What falls outside the years that can be written is empty. */
function addDays(date: string | null, days: number | null): string | null {
  if (date === null || days === null) return null;
  const [day = '', time] = date.split(' ');
  const timeMs =
    Date.parse(`${day}T${time ?? '00:00'}Z`) + Math.round((days * DAY_MS) / 1000) * 1000;
  if (!(timeMs >= Date.parse('0000-01-01') && timeMs < Date.UTC(10_000, 0))) return null;
  const moved = datetimeText(timeMs);
  return moved.slice(0, time ? WHOLE_SECONDS_CHARS : day.length) + date.slice(WHOLE_SECONDS_CHARS);
}

/** Without case or accents. */
export function foldText(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}

/** SQLite's own text functions know only ASCII. */
const IN_JAVASCRIPT = {
  clean_sum: cleanSum,
  add_days: addDays,
  lower_text: onText((text) => text.toLowerCase()),
  fold_text: onText(foldText),
  upper_text: onText((text) => text.toUpperCase()),
  trim_text: onText((text) => text.replace(/[^\S\n]+/g, ' ').trim()),
  redact_text: onText((text) => replaceSpans(text, findSensitive(text), () => '[redacted]')),
  text_part: onText((text, separator: string, from: number) =>
    text.split(separator)[from - 1]?.trim(),
  ),
  text_rest: onText((text, separator: string, from: number) =>
    text
      .split(separator)
      .slice(from - 1)
      .join(separator)
      .trim(),
  ),
  convert_value(
    value: Value,
    from: ColumnType,
    to: ColumnType,
    dateOrder: Spelling['dateOrder'] | null,
    decimalMark: Spelling['decimalMark'] | null,
  ) {
    const spelling = { dateOrder: dateOrder ?? undefined, decimalMark: decimalMark ?? undefined };
    const converted = convert(value, from, to, spelling);
    // SQLite would take a JavaScript number for a float, and spell 7 as 7.0.
    return typeof converted === 'number' && to !== 'number' ? BigInt(converted) : converted;
  },
};

export function registerFunctions(db: Database.Database): void {
  for (const [name, implementation] of Object.entries(IN_JAVASCRIPT)) {
    db.function(name, { deterministic: true, varargs: true }, implementation);
  }
}
