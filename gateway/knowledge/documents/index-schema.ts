/** With `secure-delete`, a purged passage's words leave the index at once, not at a later merge. */
export const PASSAGE_INDEX = `
CREATE VIRTUAL TABLE passage_index USING fts5 (
  body, heading, sensitive, tokenize = 'porter unicode61 remove_diacritics 2'
);
INSERT INTO passage_index (passage_index, rank) VALUES ('secure-delete', 1);

CREATE TRIGGER unindex_passage AFTER DELETE ON passage BEGIN
  DELETE FROM passage_index WHERE rowid = old.id;
END;
`;
