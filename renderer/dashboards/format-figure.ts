import type { Cell } from '../../gateway/contract/json.ts';

const large = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const small = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });

/** Rounded for reading, but never to a zero that it is not. */
export function formatFigure(value: Cell | undefined): string {
  if (typeof value !== 'number') return String(value ?? '–');
  return (Math.abs(value) < 1 ? small : large).format(value);
}
