import { SallyportError } from '../contract/errors.ts';

interface Migratable {
  readonly name: string;
  exec(sql: string): unknown;
  pragma(source: string, options: { simple: true }): unknown;
  transaction(work: () => void): () => void;
}

/**
 * Brings a database up to date. Migration N, counted from 1, leaves `user_version` at N. They run
 * in one transaction, after `backUp` if the file held anything. A newer file is left untouched.
 */
export function migrate(
  db: Migratable,
  migrations: readonly string[],
  backUp: (fromVersion: number) => void,
): void {
  const version = Number(db.pragma('user_version', { simple: true }));
  if (version > migrations.length) {
    throw new SallyportError(
      'conflict',
      `${db.name} is in format ${version}, and this Sallyport reads up to ${migrations.length}. ` +
        'Install the newer release that wrote it.',
    );
  }
  if (version === migrations.length) return;
  if (version > 0) backUp(version);
  db.transaction(() => {
    for (const sql of migrations.slice(version)) db.exec(sql);
    db.exec(`PRAGMA user_version = ${migrations.length}`);
  })();
}
