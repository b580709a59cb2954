import { SallyportError } from '../../contract/errors.ts';
import type { Cell } from '../../contract/json.ts';
import type { Comparison, Period } from '../../contract/knowledge/query.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { areAlike, isDate, isNumeric } from '../ontology/convert.ts';
import {
  call,
  conversion,
  type Expression,
  storedValue,
  type Typed,
} from '../ontology/expression.ts';
import { withoutNoise } from '../ontology/noise.ts';
import { type Names, parseFormula } from './formula.ts';

const PERIODS: Record<Period, [number, string]> = {
  day: [1, 'days'],
  week: [7, 'days'],
  month: [1, 'months'],
  quarter: [3, 'months'],
  year: [1, 'years'],
};

function invalid({ property, op }: Comparison, problem: string): SallyportError {
  return new SallyportError('invalid_input', `The condition "${property} ${op}" ${problem}.`);
}

/** Today is the workstation's own day. */
function relativeDate({ amount, unit }: NonNullable<Comparison['relative']>, nowMs: number): Typed {
  const localMs = nowMs - new Date(nowMs).getTimezoneOffset() * 60_000;
  const today = new Date(localMs).toISOString().slice(0, 10);
  const [size, name] = PERIODS[unit];
  return {
    expression: call('shift', { value: today }, { value: `${amount * size} ${name}` }),
    type: 'date',
  };
}

function literalFor(subject: Typed, cell: Cell, name: string): Typed {
  let { type } = subject;
  if (isNumeric(type)) type = 'number';
  if (isDate(type)) type = String(cell).includes(':') ? 'datetime' : 'date';
  return { expression: { value: storedValue(cell, type, name) }, type };
}

/** A time is compared with a date by its day, so "up to 31 March" includes all of that day. */
function sideFor({ expression, type }: Typed, other: Typed): Expression {
  return type === 'datetime' && other.type === 'date' ? call('day', expression) : expression;
}

/** Text is searched without regard to case. */
export function textSearch(
  subject: Typed,
  op: 'contains' | 'starts_with' | 'ends_with' | 'eq',
  text: string,
) {
  // LIKE would stop reading the pattern at a NUL, and match on the part before it.
  if (text.includes('\0') || text.length > KNOWLEDGE_LIMITS.formulaChars) {
    throw new SallyportError(
      'invalid_input',
      `Text to search for can have ${KNOWLEDGE_LIMITS.formulaChars} characters at most, and no NUL.`,
    );
  }
  const escaped = text.toLowerCase().replace(/[\\%_]/g, '\\$&');
  const before = op === 'contains' || op === 'ends_with' ? '%' : '';
  const after = op === 'contains' || op === 'starts_with' ? '%' : '';
  const value = conversion(subject.expression, subject.type, 'text');
  // LIKE ignores the case of ASCII letters by itself, and is much faster than a call to JavaScript.
  const folded = /^\p{ASCII}*$/u.test(text) ? value : call('lower', value);
  return call('like', folded, { value: before + escaped + after });
}

function oneOf(subject: Typed, cells: Cell[], name: string): Expression {
  const isBlank = (cell: Cell) => cell === null || cell === '';
  const literals = cells
    .filter((cell) => !isBlank(cell))
    .map((cell) => literalFor(subject, cell, name));
  const tests = [...Map.groupBy(literals, ({ type }) => type).values()].map((list) =>
    call('in', sideFor(subject, list[0] ?? subject), ...list.map((each) => sideFor(each, subject))),
  );
  if (cells.some(isBlank)) tests.push(call('is_empty', subject.expression));
  return tests.length > 0 ? call('any', ...tests) : call('in', subject.expression);
}

/** An empty value meets no test but `is_empty`, `ne` and `not_in`. */
function comparisonExpression(test: Comparison, names: Names, nowMs: number): Expression {
  const { property, op, value, values, other, relative } = test;
  const subject = withoutNoise(parseFormula(property, names));
  const given = [value, values, other, relative].filter((each) => each !== undefined).length;
  const isEmpty = call('is_empty', subject.expression);
  if (op === 'is_empty' || op === 'not_empty') {
    if (given > 0) throw invalid(test, 'takes no value');
    return op === 'is_empty' ? isEmpty : call('not', isEmpty);
  }
  if (given !== 1) throw invalid(test, 'needs exactly one of value, values, other and relative');
  if (op === 'in' || op === 'not_in') {
    if (!values) throw invalid(test, 'needs a list in "values"');
    const found = oneOf(subject, values, property);
    return op === 'in' ? found : call('not', found);
  }
  if (op === 'contains' || op === 'starts_with' || op === 'ends_with') {
    if (value === undefined || value === null) throw invalid(test, 'needs text in "value"');
    return textSearch(subject, op, String(value));
  }
  if (values) throw invalid(test, 'takes one "value"; for a list, use the op "in"');
  if (op === 'eq' && (value === null || value === '')) return isEmpty;
  let right: Typed;
  if (other) right = withoutNoise(parseFormula(other, names));
  else
    right = relative ? relativeDate(relative, nowMs) : literalFor(subject, value ?? null, property);
  if (!areAlike(subject.type, right.type) && !(isDate(subject.type) && isDate(right.type))) {
    throw invalid(test, `compares ${subject.type} with ${right.type}. Retype the property first`);
  }
  return call(op, sideFor(subject, right), sideFor(right, subject));
}

export type Filter = (Comparison | { any: Comparison[] })[];

export function filterExpression(filter: Filter, names: Names, nowMs: number): Expression {
  const tests = filter.map((each) =>
    'any' in each
      ? call('any', ...each.any.map((test) => comparisonExpression(test, names, nowMs)))
      : comparisonExpression(each, names, nowMs),
  );
  return call('all', ...tests);
}
