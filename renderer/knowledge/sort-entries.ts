import { ArrowDownAZ, ArrowUpAZ, X } from 'lucide-react';
import type { MenuEntry } from '../components/menu.tsx';
import type { Sort } from './data-grid.tsx';

/** What a column's header offers for ordering the rows by it. */
export function sortEntries(
  by: string,
  sort: Sort | undefined,
  onSort: (sort?: Sort) => void,
): MenuEntry[] {
  return [
    {
      label: 'Sort ascending',
      icon: ArrowDownAZ,
      onAction: () => onSort({ by, direction: 'asc' }),
    },
    {
      label: 'Sort descending',
      icon: ArrowUpAZ,
      onAction: () => onSort({ by, direction: 'desc' }),
    },
    ...(sort?.by === by ? [{ label: 'Stop sorting', icon: X, onAction: () => onSort() }] : []),
  ];
}
