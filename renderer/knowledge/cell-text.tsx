import type { Cell } from '../../gateway/contract/json.ts';
import { Exact } from '../components/exact.tsx';

export function CellText({ value }: { value: Cell }) {
  return value === null ? <span className="muted">Empty</span> : <Exact>{String(value)}</Exact>;
}
