import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import Database from 'better-sqlite3';
import { GATE_LIMITS } from '../../contract/limits.ts';
import { migrate } from '../../formats/migrate.ts';
import { type FixTable, registerFixFunctions } from '../ontology/fix-table.ts';
import { registerFunctions } from '../ontology/functions.ts';
import { MIGRATIONS } from './schema.ts';

const KEPT_STATEMENTS = 300;

/** It waits for a lock as long as any write may last. A cancel ends the wait with the process. */
function connect(file: string): Database.Database {
  const db = new Database(file, { timeout: GATE_LIMITS.attemptDeadlineMs });
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  db.pragma('journal_size_limit = 67108864');
  return db;
}

/** One connection to one knowledgebase, with what it has already prepared and parsed. */
export class Store {
  readonly db: Database.Database;
  /** The runs of fixes that this transaction's SQL names, by the digest of what each gives. */
  readonly fixTables = new Map<string, FixTable>();
  readonly #statements = new Map<string, Database.Statement>();
  #remembered = new Map<unknown, unknown>();
  #stamp: string | undefined;

  constructor(file: string) {
    this.db = connect(file);
    const upgrade = () =>
      migrate(this.db, MIGRATIONS, (version) => {
        const copy = `${file}.format-${version}`;
        rmSync(copy, { force: true });
        this.db.prepare('VACUUM INTO ?').run(copy);
      });
    // One process may list the knowledgebases while another is making this one.
    if (this.db.pragma('user_version', { simple: true })) upgrade();
    else this.db.transaction(upgrade).immediate();
    this.db.pragma('analysis_limit = 1000');
    registerFunctions(this.db);
    registerFixFunctions(this.db, this.fixTables);
  }

  #prepared(sql: string): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      if (this.#statements.size >= KEPT_STATEMENTS) this.#statements.clear();
      statement = this.db.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  run(sql: string, ...values: unknown[]): Database.RunResult {
    return this.#prepared(sql).run(...values);
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#prepared(sql)
      .raw(false)
      .get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#prepared(sql)
      .raw(false)
      .all(...values) as Row[];
  }

  arrays<Row extends unknown[]>(sql: string, ...values: unknown[]): Row[] {
    return this.#prepared(sql)
      .raw()
      .all(...values) as Row[];
  }

  /** The one number that a statement selects; 0 for null. */
  number(sql: string, ...values: unknown[]): number {
    return this.arrays<[number | null]>(sql, ...values)[0]?.[0] ?? 0;
  }

  /** Loads something once for each state of the file. Whoever changes it calls `changed`. */
  remember<Loaded>(load: (store: Store) => Loaded): Loaded {
    if (!this.#remembered.has(load)) this.#remembered.set(load, load(this));
    return this.#remembered.get(load) as Loaded;
  }

  changed(): void {
    this.#stamp = randomUUID();
    this.#remembered = new Map();
    this.run('UPDATE kb SET stamp = ?', this.#stamp);
  }

  /** Runs `work` on one snapshot. `write` keeps its changes; `try` always rolls them back. */
  transact<Result>(mode: 'read' | 'try' | 'write', work: () => Result): Result {
    this.#begin(mode);
    try {
      const result = work();
      if (mode === 'write') this.run('COMMIT');
      return result;
    } finally {
      this.#end();
    }
  }

  /** For a write that can be left for later. Gives `undefined` if another holds the lock for long. */
  writeUnlessBusy<Result>(waitMs: number, work: () => Result): Result | undefined {
    const usualMs = Number(this.db.pragma('busy_timeout', { simple: true }));
    this.db.pragma(`busy_timeout = ${waitMs}`);
    try {
      return this.transact('write', work);
    } catch (error) {
      if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
      throw error;
    } finally {
      this.db.pragma(`busy_timeout = ${usualMs}`);
    }
  }

  /** Holds one snapshot across `work`. A process runs one job at a time, so none can join it. */
  async whileReading<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    this.#begin('read');
    try {
      return await work();
    } finally {
      this.#end();
    }
  }

  #begin(mode: 'read' | 'try' | 'write'): void {
    this.run(mode === 'read' ? 'BEGIN' : 'BEGIN IMMEDIATE');
    const stamp = this.get<{ stamp: string }>('SELECT stamp FROM kb')?.stamp;
    if (stamp !== this.#stamp) this.#remembered = new Map();
    this.#stamp = stamp;
  }

  #end(): void {
    this.fixTables.clear();
    if (this.db.inTransaction) this.run('ROLLBACK');
  }
}
