import Database from 'better-sqlite3';
import { ANALYSIS_SCHEMA } from '../analysis/schema.ts';
import { CONNECTOR_SCHEMA } from '../connectors/schema.ts';
import { SallyportError } from '../contract/errors.ts';
import { DRAWER_SCHEMA } from '../drawer/schema.ts';
import { EVIDENCE_SCHEMA } from '../evidence/schema.ts';
import { migrate } from '../formats/migrate.ts';
import { KERNEL_SCHEMA } from '../kernel/ledger/schema.ts';

/** Once a release has written a version, its SQL never changes: add the next one. */
const MIGRATIONS = [
  KERNEL_SCHEMA + EVIDENCE_SCHEMA + DRAWER_SCHEMA + ANALYSIS_SCHEMA + CONNECTOR_SCHEMA,
];

export function openLedgerFile(file: string): Database.Database {
  let db: Database.Database | undefined;
  try {
    db = new Database(file);
    db.pragma('journal_mode = WAL');
    // A reopened WAL database falls back to NORMAL, which can lose commits when the power fails.
    db.pragma('synchronous = FULL');
    db.pragma('secure_delete = ON');
    migrate(db, MIGRATIONS, (version) => {
      db?.prepare('VACUUM INTO ?').run(`${file}.format-${version}.${Date.now()}.backup`);
    });
    return db;
  } catch (cause) {
    db?.close();
    if (!(cause instanceof Database.SqliteError)) throw cause;
    const message = `${file} cannot be opened (${cause.message}). Check the disk, or restore a backup.`;
    throw new SallyportError('ledger_unavailable', message, { cause });
  }
}
