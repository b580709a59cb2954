export const KERNEL_SCHEMA = `
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- Each entry is sealed under the vault key. An entry with an action is that action's secret input.
CREATE TABLE vault (name TEXT PRIMARY KEY, sealed BLOB NOT NULL, action TEXT) STRICT;
CREATE INDEX vault_by_action ON vault (action) WHERE action IS NOT NULL;

CREATE TABLE users (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  folded_name TEXT NOT NULL UNIQUE,
  roles TEXT NOT NULL,
  groups TEXT NOT NULL,
  disabled INTEGER NOT NULL,
  public_key TEXT NOT NULL,
  keyring TEXT NOT NULL,
  provisional INTEGER NOT NULL
) STRICT;

-- By route and user id; the empty id counts every name that is not a user's.
CREATE TABLE sign_in_failures (
  counter TEXT PRIMARY KEY,
  failures INTEGER NOT NULL,
  last_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
  id TEXT NOT NULL UNIQUE,
  key_hash TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  client TEXT,
  owner TEXT NOT NULL,
  kb TEXT NOT NULL,
  scopes TEXT NOT NULL,
  tainted_by TEXT NOT NULL,
  opened_ms INTEGER NOT NULL,
  expires_ms INTEGER NOT NULL,
  closed_ms INTEGER,
  position INTEGER PRIMARY KEY
) STRICT;
CREATE INDEX open_sessions ON sessions (expires_ms) WHERE closed_ms IS NULL;

CREATE TABLE grants (
  id TEXT PRIMARY KEY,
  session TEXT NOT NULL,
  terms TEXT NOT NULL,
  salt TEXT NOT NULL,
  signature TEXT NOT NULL,
  used INTEGER NOT NULL,
  revoked INTEGER NOT NULL
) STRICT;
CREATE INDEX grants_by_session ON grants (session);

CREATE TABLE policies (
  revision INTEGER PRIMARY KEY,
  policy TEXT NOT NULL,
  salt TEXT NOT NULL,
  author TEXT NOT NULL,
  at_ms INTEGER NOT NULL
) STRICT;

-- A row in resume_pending or dispatching is also the durable job that will run it.
CREATE TABLE actions (
  position INTEGER PRIMARY KEY,
  -- The size of the audit log when the row was first and last written, for retention.
  first_seq INTEGER NOT NULL,
  last_seq INTEGER NOT NULL,
  id TEXT NOT NULL UNIQUE,
  status TEXT NOT NULL,
  owner TEXT NOT NULL,
  session TEXT,
  kb TEXT,
  request_key TEXT,
  record TEXT NOT NULL,
  manifest TEXT,
  seal TEXT
) STRICT;
CREATE INDEX open_actions ON actions (status)
  WHERE status IN ('preparing', 'awaiting_approval', 'resume_pending', 'dispatching',
                   'manual_review_required');
CREATE INDEX actions_by_session ON actions (session) WHERE session IS NOT NULL;
CREATE UNIQUE INDEX actions_by_request ON actions (request_key) WHERE request_key IS NOT NULL;

-- A purge that found the action under way, and still has to erase it.
CREATE TABLE owed_erasures (
  action TEXT NOT NULL,
  purged TEXT NOT NULL
) STRICT;

-- The workspace system's idempotency keys, with what an undo needs.
CREATE TABLE workspace_writes (
  idempotency_key TEXT PRIMARY KEY,
  action TEXT NOT NULL UNIQUE,
  result TEXT NOT NULL,
  undo TEXT
) STRICT;
`;
