import type Database from 'better-sqlite3';
import type { Column, Table, TableSummary, Value } from '../reading/content.ts';
import { SQL_TYPES } from '../store/layout.ts';

/** One statement for many rows costs far less than one for each. */
const VALUES_PER_INSERT = 600;
const EXAMPLES = 3;
const EXAMPLE_CHARS = 60;
const EXAMPLE_ROWS = 50;

export interface StagedTable extends TableSummary {
  /** Its table in the staging file, and later in the knowledgebase, is named after this. */
  id: string;
  name: string;
  /** For each column. */
  examples: Value[][];
}

export function columnsSql(columns: Column[]): string {
  const declared = columns.map(({ type }, index) => `c${index} ${SQL_TYPES[type]}`);
  return `(r INTEGER PRIMARY KEY, ${declared.join(', ')})`;
}

function createInserter(db: Database.Database, name: string, columns: Column[]) {
  db.exec(`DROP TABLE IF EXISTS ${name}; CREATE TABLE ${name} ${columnsSql(columns)}`);
  const tuple = `(NULL${',?'.repeat(columns.length)})`;
  const prepare = (rows: number) =>
    db.prepare(`INSERT INTO ${name} VALUES ${Array<string>(rows).fill(tuple).join()}`);
  const batchRows = Math.ceil(VALUES_PER_INSERT / columns.length);
  const [one, many] = [prepare(1), prepare(batchRows)];
  const values = Array<Value>(batchRows * columns.length).fill(null);
  return (rows: Value[][]): void => {
    const whole = rows.length - (rows.length % batchRows);
    let filled = 0;
    for (const row of rows.slice(0, whole)) {
      for (const value of row) values[filled++] = value;
      if (filled < values.length) continue;
      many.run(...values);
      filled = 0;
    }
    for (const row of rows.slice(whole)) one.run(...row);
  };
}

export async function stageTable(
  db: Database.Database,
  id: string,
  table: Table,
  onProgress: (fractionDone: number) => void,
): Promise<StagedTable> {
  let insert: (rows: Value[][]) => void;
  const summary = await table.scan({
    begin(columns) {
      insert = createInserter(db, id, columns);
    },
    rows(rows, fractionDone) {
      insert(rows);
      onProgress(fractionDone);
    },
  });
  const top = db.prepare<[], Value[]>(`SELECT * FROM ${id} LIMIT ${EXAMPLE_ROWS}`).raw().all();
  const examples = summary.columns.map((_column, index) => {
    const values = top.flatMap((row) => row[index + 1] ?? []);
    const short = values.map((value) =>
      typeof value === 'string' ? value.slice(0, EXAMPLE_CHARS).toWellFormed() : value,
    );
    return [...new Set(short)].slice(0, EXAMPLES);
  });
  return { ...summary, id, name: table.name, examples };
}
