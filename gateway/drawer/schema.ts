export const DRAWER_SCHEMA = `
CREATE TABLE models (
  name TEXT PRIMARY KEY,
  is_default INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;

CREATE TABLE conversations (
  id TEXT PRIMARY KEY,
  owner TEXT NOT NULL,
  kb TEXT NOT NULL,
  title TEXT NOT NULL,
  sessions TEXT NOT NULL,
  updated_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX conversations_by_owner ON conversations (owner, updated_ms);

CREATE TABLE transcript_entries (
  position INTEGER PRIMARY KEY,
  conversation TEXT NOT NULL,
  entry TEXT NOT NULL
) STRICT;
CREATE INDEX transcript_entries_by_conversation ON transcript_entries (conversation);

CREATE TABLE turn_usage (
  at_ms INTEGER NOT NULL,
  session TEXT NOT NULL,
  model TEXT NOT NULL,
  prompt_tokens INTEGER NOT NULL,
  generated_tokens INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  duration_ms INTEGER NOT NULL,
  credits REAL NOT NULL
) STRICT;
CREATE INDEX turn_usage_by_time ON turn_usage (at_ms);
CREATE INDEX turn_usage_by_session ON turn_usage (session);

CREATE TABLE credit_limits (session_credits REAL NOT NULL, monthly_credits REAL NOT NULL) STRICT;
INSERT INTO credit_limits VALUES (250, 25000);

CREATE TABLE prompt_keeping (enabled INTEGER NOT NULL) STRICT;
INSERT INTO prompt_keeping VALUES (0);

-- What a running extraction has found so far, a row for each passage.
CREATE TABLE extracted (action TEXT NOT NULL, kb TEXT NOT NULL, found TEXT NOT NULL) STRICT;

CREATE TABLE assistants (
  kb TEXT NOT NULL,
  name TEXT NOT NULL,
  draft TEXT,
  published TEXT,
  PRIMARY KEY (kb, name)
) STRICT;
`;
