import type { Column, Value } from '../reading/content.ts';

const BATCH_ROWS = 1000;

export interface OutgoingTable {
  name: string;
  columns: Column[];
  /** Values as they are stored, one for each column. */
  rows: Iterable<Value[]>;
}

export function* inBatches(rows: Iterable<Value[]>): Generator<Value[][]> {
  let batch: Value[][] = [];
  for (const row of rows) {
    if (batch.push(row) < BATCH_ROWS) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}
