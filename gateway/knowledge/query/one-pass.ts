import type { Node } from './joins.ts';

/** A smaller table stays in SQLite's cache, where a look-up costs little. */
export const UNCACHED_ROWS = 250_000;
const SAMPLE_ROWS = 64;
/** Measured, in rows of a scan: fetching a row through an index, and collecting a value. */
const [SEEK_COST, COLLECT_COST] = [19, 4];

/**
 * Where each near object is asked whether a far one meets `test`: whether one pass over the far rows
 * beats a search for each. SQLite would always search. The pass is made twice, for page and total.
 */
export function isOnePassQuicker(near: Node, far: Node, test: string): boolean {
  const lastRow = ({ store, table }: Node) => store.number(`SELECT max(r) FROM ${table}`);
  const farRows = lastRow(far);
  if (farRows < UNCACHED_ROWS) return false;
  const step = Math.floor(farRows / SAMPLE_ROWS);
  const sample = Array.from({ length: SAMPLE_ROWS }, (_, index) => 1 + index * step);
  const { store, table, alias } = far;
  const met = store.number(
    `SELECT count(*) FROM ${table} ${alias} WHERE ${alias}.r IN (${sample.join()}) AND ${test}`,
  );
  const share = met / SAMPLE_ROWS;
  // A search ends at the first row that meets the test.
  const seeks = Math.min(farRows, lastRow(near) / share);
  return 2 * farRows * (1 + share * COLLECT_COST) < seeks * SEEK_COST;
}
