export const ANALYSIS_SCHEMA = `
-- The world that each change of policy is checked against. It decides nothing.
CREATE TABLE policy_world (id INTEGER PRIMARY KEY CHECK (id = 1), text TEXT NOT NULL) STRICT;
`;
