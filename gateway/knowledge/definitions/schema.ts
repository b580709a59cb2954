export const SAVED_TABLES = `
-- Monitors, dashboards and workflows. Each save adds a revision, and undo goes back to an earlier one.
CREATE TABLE saved (
  revision TEXT PRIMARY KEY,
  id TEXT NOT NULL,
  is_current INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX current_saved ON saved (id) WHERE is_current;

-- How far each enabled monitor has got. It moves in the transaction that stores its alerts.
CREATE TABLE watch (
  monitor TEXT PRIMARY KEY,
  stamp TEXT NOT NULL,
  checked_version INTEGER NOT NULL,
  checked_ms INTEGER NOT NULL,
  fingerprint TEXT,
  problem TEXT
) STRICT;
CREATE TABLE sighting (
  monitor TEXT PRIMARY KEY REFERENCES watch ON DELETE CASCADE,
  body TEXT NOT NULL
) STRICT;

-- One run of a monitor that raised alerts, and the data that they derive from.
CREATE TABLE firing (
  id INTEGER PRIMARY KEY,
  monitor TEXT NOT NULL,
  cause TEXT NOT NULL,
  message TEXT NOT NULL,
  at_ms INTEGER NOT NULL,
  version INTEGER NOT NULL,
  origin TEXT NOT NULL
) STRICT;
CREATE TABLE alert (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  firing INTEGER NOT NULL REFERENCES firing ON DELETE CASCADE,
  cells TEXT NOT NULL,
  acknowledged_by TEXT,
  acknowledged_ms INTEGER
) STRICT;
CREATE INDEX alert_by_firing ON alert (firing, acknowledged_ms);
`;
