-- What a member never wants to be offered: the name of a content flag, or of a genre.
CREATE TABLE limits (
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    name TEXT NOT NULL,
    PRIMARY KEY (person_id, name)
) STRICT, WITHOUT ROWID;

ALTER TABLE guilds ADD COLUMN audience TEXT;  -- the oldest that the server's films may be for
ALTER TABLE seats ADD COLUMN warning TEXT;  -- that the night's film is past their limits: 'given' or 'undelivered'
