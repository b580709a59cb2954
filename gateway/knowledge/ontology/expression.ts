import { SallyportError } from '../../contract/errors.ts';
import type { Cell } from '../../contract/json.ts';
import type { ColumnType } from '../../contract/knowledge/reading.ts';
import type { Value } from '../reading/content.ts';
import { convert, isNumeric, type Spelling } from './convert.ts';
import { type FunctionName, FUNCTIONS } from './functions.ts';
import { literalSql } from './sql.ts';

export interface Reference {
  property: string;
  type: ColumnType;
  /** Its value as it was after this step, or at its `origin`. Without this, its value now. */
  after?: string;
  /** In a query, the alias of the object that it belongs to. */
  on?: string;
}

export type Expression = { value: Value } | Reference | { call: FunctionName; args: Expression[] };

export interface Typed {
  expression: Expression;
  type: ColumnType;
}

export const ORIGIN = 'origin';

export function call(name: FunctionName, ...args: Expression[]): Expression {
  return { call: name, args };
}

export function conversion(
  of: Expression,
  from: ColumnType,
  to: ColumnType,
  { dateOrder, decimalMark }: Spelling = {},
): Expression {
  if (from === to || (from === 'integer' && to === 'number')) return of;
  const settings = [from, to, dateOrder ?? null, decimalMark ?? null];
  return call('convert', of, ...settings.map((value) => ({ value })));
}

export function referencesIn(expression: Expression): Reference[] {
  if ('call' in expression) return expression.args.flatMap(referencesIn);
  return 'property' in expression ? [expression] : [];
}

export function expressionSql(
  expression: Expression,
  referenceSql: (reference: Reference) => string,
): string {
  if ('value' in expression) return literalSql(expression.value);
  if ('property' in expression) return referenceSql(expression);
  const args = expression.args.map((arg) => expressionSql(arg, referenceSql));
  return FUNCTIONS[expression.call](args);
}

const EXAMPLES: Record<ColumnType, string> = {
  text: 'text',
  integer: 'a whole number',
  number: 'a number, such as 12.5',
  boolean: 'true or false',
  date: 'a date, such as 2024-01-31',
  datetime: 'a date and time, such as 2024-01-31 14:30:00',
};

/** A caller's value, as a property of this type stores it. */
export function storedValue(cell: Cell, type: ColumnType, name: string): Value {
  if (cell === null || cell === '') return null;
  let value: Value;
  if (typeof cell === 'string') {
    const isPlainNumber = isNumeric(type) && /^-?\d+\.\d+$/.test(cell);
    value = isPlainNumber ? convert(Number(cell), 'number', type) : convert(cell, 'text', type);
  } else {
    value = convert(Number(cell), typeof cell === 'number' ? 'number' : 'boolean', type);
  }
  if (value !== null) return value;
  throw new SallyportError('invalid_input', `A value for ${name} must be ${EXAMPLES[type]}.`);
}

export function toCell(value: Value, type: ColumnType): Cell {
  if (typeof value !== 'number') return value;
  if (!Number.isFinite(value)) return null;
  return type === 'boolean' ? Boolean(value) : value;
}
