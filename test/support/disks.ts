/** SQLite's own errors, as it gives them for such a disk. Each returns how to mend it. */
export const DISKS = {
  'read-only'(db) {
    db.pragma('query_only = ON');
    return () => db.pragma('query_only = OFF');
  },
  full(db) {
    db.exec(`CREATE TABLE ballast (bytes BLOB);
      CREATE TRIGGER grows BEFORE INSERT ON audit_events
      BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END`);
    db.pragma(`max_page_count = ${db.pragma('page_count', { simple: true })}`);
    return () => db.exec('PRAGMA max_page_count = 1000000; DROP TRIGGER grows');
  },
};
