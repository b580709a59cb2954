import { spawnSync } from 'node:child_process';
import { createReadStream } from 'node:fs';
import Database from 'better-sqlite3';
import Papa from 'papaparse';

const TABLES = {
  orders: `OrderId INTEGER, CustomerId INTEGER, Placed TEXT, Status TEXT, Item TEXT, Price REAL,
    Units INTEGER, Freight REAL`,
  customers: 'CustomerId INTEGER, Company TEXT, Country TEXT',
};

export function openPlain(file: string) {
  const db = new Database(file);
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  return db;
}

/** The bare loop: our own parser, one prepared statement, one transaction, no typing or profiling. */
export async function bareImport(db: Database.Database, table: keyof typeof TABLES, file: string) {
  db.exec(`BEGIN; CREATE TABLE ${table} (${TABLES[table]})`);
  const insert = db.prepare(
    `INSERT INTO ${table} VALUES (${TABLES[table].split(',').map(() => '?')})`,
  );
  let isHeader = true;
  await new Promise((complete, error) =>
    Papa.parse<string[]>(createReadStream(file, 'utf8'), {
      delimiter: ',',
      skipEmptyLines: true,
      chunk({ data }) {
        for (const row of data) {
          if (!isHeader) insert.run(...row);
          isHeader = false;
        }
      },
      complete,
      error,
    }),
  );
  db.exec('COMMIT');
}

export function indexPlain(db: Database.Database) {
  db.exec(`UPDATE orders SET Freight = NULL WHERE Freight = '';
    CREATE UNIQUE INDEX order_key ON orders (OrderId);
    CREATE UNIQUE INDEX customer_key ON customers (CustomerId);
    CREATE INDEX order_customer ON orders (CustomerId);
    ANALYZE`);
  db.pragma('wal_checkpoint(TRUNCATE)');
}

/** False where the `sqlite3` shell is not installed. */
export function shellImport(database: string, file: string): boolean {
  const input = `PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
CREATE TABLE orders (${TABLES.orders});
.import --csv --skip 1 "${file}" orders
`;
  return spawnSync('sqlite3', [database], { input }).status === 0;
}
