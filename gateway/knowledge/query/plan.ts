import type { Query } from '../../contract/knowledge/query.ts';
import type { ColumnType } from '../../contract/knowledge/reading.ts';
import type { Joins, Node } from './joins.ts';
import type { Where } from './where.ts';

/** What the two kinds of query are compiled from. */
export interface Start {
  query: Query;
  joins: Joins;
  root: Node;
  where: Where;
  nowMs: number;
}

export interface OutputColumn {
  name: string;
  type: ColumnType;
  fields: number[];
  /** `stored` is given as it is, `calculated` is rid of rounding noise, `masked` is a row number. */
  form: 'stored' | 'calculated' | 'masked';
}

export interface Plan {
  columns: OutputColumn[];
  /** Selects the whole answer in order, and is ready for a LIMIT. */
  sql: string;
  /** Each row ends with one more value: the number of rows in the whole answer. */
  carriesTotal: boolean;
  total(): number;
}

/** Empty values come last in either direction. */
export function orderSql(sql: string, direction: 'asc' | 'desc' = 'asc'): string {
  return `${sql} ${direction === 'desc' ? 'DESC' : 'ASC'} NULLS LAST`;
}
