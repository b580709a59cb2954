import type { Value } from '../reading/content.ts';

/** The one place where a user's value becomes SQL. Names never do: tables and columns are ours. */
export function literalSql(value: Value): string {
  if (value === null) return 'NULL';
  if (typeof value === 'number') {
    // Written out in full, a huge float would be read as the integer that its rounded digits spell.
    const digits =
      Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
    return value < 0 ? `(${digits})` : digits;
  }
  if (value.includes('\0')) return `CAST(x'${Buffer.from(value).toString('hex')}' AS TEXT)`;
  return `'${value.replaceAll("'", "''")}'`;
}

/** Halves the list, as SQLite limits the depth of an expression. */
function joinBalanced(parts: string[], operator: string, none: string): string {
  if (parts.length <= 8) return parts.length ? `(${parts.join(` ${operator} `)})` : none;
  const half = parts.length >> 1;
  const halves = [parts.slice(0, half), parts.slice(half)];
  return `(${halves.map((list) => joinBalanced(list, operator, none)).join(` ${operator} `)})`;
}

export function allOf(conditions: string[]): string {
  return joinBalanced(
    conditions.filter((condition) => condition !== 'true'),
    'AND',
    'true',
  );
}

export function anyOf(conditions: string[]): string {
  return joinBalanced(conditions, 'OR', 'false');
}

export function allFilled(values: string[]): string {
  return allOf(values.map((value) => `${value} IS NOT NULL`));
}

export function isColumn(sql: string): boolean {
  return /^\w+\.\w+$/.test(sql);
}
