import { SallyportError } from '../../gateway/contract/errors.ts';
import type { Cell } from '../../gateway/contract/json.ts';
import type { ColumnType } from '../../gateway/contract/knowledge/reading.ts';

/** What a person typed, as a value of a column's type. Nothing typed is an empty value. */
export function typedValue(typed: string, type: ColumnType | undefined): Cell {
  if (type === 'boolean') return typed === 'true' || typed === 'false' ? typed === 'true' : null;
  if (type === 'text') return typed === '' ? null : typed;
  const text = typed.trim();
  if (text === '') return null;
  if (type !== 'integer' && type !== 'number') return text;
  if (/^[-+]?\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new SallyportError(
    'invalid_input',
    'Type the number with digits and a point only, such as 1234.5.',
  );
}
