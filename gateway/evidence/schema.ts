/** An index entry for every event would double the pages that a commit writes. */
export const SPAN_EVENTS = 32;

export const EVIDENCE_SCHEMA = `
CREATE TABLE audit_events (
  seq INTEGER PRIMARY KEY,
  session TEXT,
  n INTEGER,
  -- Set if it begins a span of its session: no other began in the last ${SPAN_EVENTS} positions.
  leads INTEGER,
  -- The event's type, if it never expires.
  lasting TEXT,
  -- Its leaf hash, then the root of each subtree that it completes. The tree needs no other table.
  hashes TEXT NOT NULL,
  -- RFC 8785 text. Retention sets these three to NULL.
  body TEXT,
  names TEXT,
  -- One salt for each commitment: that of the names, then the rest in the order of their labels.
  salts TEXT
) STRICT;
CREATE INDEX audit_spans ON audit_events (session) WHERE leads IS NOT NULL;
CREATE INDEX audit_events_lasting ON audit_events (lasting) WHERE lasting IS NOT NULL;

-- The way to find a session's events. Order it by span, then seq.
CREATE VIEW session_events AS
  SELECT lead.session, lead.seq AS span, own.seq, own.n, own.lasting, own.hashes, own.body,
    own.names, own.salts
  FROM audit_events lead CROSS JOIN audit_events own
  WHERE lead.leads IS NOT NULL AND own.seq BETWEEN lead.seq AND lead.seq + ${SPAN_EVENTS - 1}
    AND +own.session = +lead.session;

CREATE TABLE audit_checkpoints (size INTEGER PRIMARY KEY, note TEXT NOT NULL) STRICT;

-- The first time that each session was shown each source, for recall.
CREATE TABLE audit_exposures (
  kb TEXT NOT NULL,
  source INTEGER NOT NULL,
  session TEXT NOT NULL,
  name TEXT NOT NULL,
  seq INTEGER NOT NULL,
  at TEXT NOT NULL,
  PRIMARY KEY (session, source)
) STRICT, WITHOUT ROWID;
CREATE INDEX audit_exposures_by_source ON audit_exposures (kb, source);

-- Releases of document passages, so that an exporter can attach them. They expire as transcripts do.
CREATE TABLE audit_passages (
  seq INTEGER PRIMARY KEY,
  at TEXT NOT NULL,
  released TEXT NOT NULL
) STRICT;
`;
