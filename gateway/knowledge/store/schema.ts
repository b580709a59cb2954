import { SAVED_TABLES } from '../definitions/schema.ts';
import { PASSAGE_INDEX } from '../documents/index-schema.ts';

const CORE = `
CREATE TABLE kb (
  name TEXT NOT NULL,
  created_ms INTEGER NOT NULL,
  -- Random, and new with each change to anything that a process keeps in memory.
  stamp TEXT NOT NULL,
  label_revision INTEGER NOT NULL DEFAULT 0,
  next_row INTEGER NOT NULL DEFAULT 0,
  next_source INTEGER NOT NULL DEFAULT 1,
  extraction INTEGER NOT NULL DEFAULT 0,
  -- Something was purged, and free pages or the write-ahead log may still hold it.
  needs_scrub INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE head (version INTEGER NOT NULL, ontology TEXT NOT NULL) STRICT;
INSERT INTO head VALUES (0, '{"types":{},"links":{}}');

CREATE TABLE version (
  number INTEGER PRIMARY KEY,
  at_ms INTEGER NOT NULL,
  action TEXT NOT NULL,
  author TEXT NOT NULL,
  approver TEXT,
  reason TEXT,
  summaries TEXT NOT NULL,
  -- What undo reverts. A purge clears it.
  edits TEXT
) STRICT;

CREATE TABLE receipt (
  key TEXT PRIMARY KEY,
  action TEXT NOT NULL,
  results TEXT NOT NULL,
  -- Null once it has been undone.
  undo TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX receipt_by_action ON receipt (action);

CREATE TABLE source (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  reason TEXT,
  notes TEXT NOT NULL,
  -- Titles above its tables. These are data, so only people are shown them.
  captions TEXT NOT NULL,
  sha256 TEXT,
  size_bytes INTEGER NOT NULL,
  imported_ms INTEGER NOT NULL,
  rows INTEGER,
  passages INTEGER,
  readers TEXT NOT NULL,
  trusted INTEGER NOT NULL,
  label_revision INTEGER NOT NULL
) STRICT;
CREATE INDEX source_by_name ON source (name);

CREATE TABLE field (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  source INTEGER NOT NULL REFERENCES source,
  table_name TEXT NOT NULL,
  name TEXT NOT NULL,
  load TEXT NOT NULL,
  type TEXT NOT NULL,
  property TEXT NOT NULL,
  visibility TEXT NOT NULL,
  special INTEGER NOT NULL,
  free_text INTEGER NOT NULL,
  trusted INTEGER NOT NULL,
  started_masked INTEGER NOT NULL
) STRICT;
CREATE INDEX field_by_source ON field (source);

CREATE TABLE passage (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  source INTEGER NOT NULL REFERENCES source,
  number INTEGER NOT NULL,
  text TEXT NOT NULL,
  page INTEGER,
  heading TEXT,
  UNIQUE (source, number)
) STRICT;

-- What has been worked out and stored beside the imported columns of each table of rows.
CREATE TABLE layout (name TEXT PRIMARY KEY, stored TEXT NOT NULL) STRICT;

CREATE TABLE branch (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  state TEXT NOT NULL,
  author TEXT NOT NULL,
  created_ms INTEGER NOT NULL,
  base INTEGER NOT NULL,
  changes INTEGER NOT NULL DEFAULT 0,
  stamp TEXT NOT NULL
) STRICT;
CREATE INDEX live_branches ON branch (name) WHERE state = 'live';

CREATE TABLE branch_write (
  branch INTEGER NOT NULL REFERENCES branch ON DELETE CASCADE,
  number INTEGER NOT NULL,
  edits TEXT NOT NULL,
  PRIMARY KEY (branch, number)
) STRICT, WITHOUT ROWID;
`;

/** A sub-folder that has tables of its own adds their SQL to this list. */
export const MIGRATIONS = [[CORE, PASSAGE_INDEX, SAVED_TABLES].join('\n')];
