ALTER TABLE guilds ADD COLUMN country TEXT;
ALTER TABLE guilds ADD COLUMN left_at INTEGER;  -- when the bot was removed from it
ALTER TABLE people ADD COLUMN table_name TEXT;  -- their name in the club's imported table

-- A file that has been read and is waiting for its member's answer. The file itself is not kept.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id INTEGER NOT NULL UNIQUE REFERENCES people ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    contents TEXT NOT NULL
);

-- Wikidata's answers, which belong to no member or server.
CREATE TABLE lookups (key TEXT PRIMARY KEY, answer TEXT NOT NULL, fetched_at INTEGER NOT NULL);

-- Runtimes that the catalog lacks. They are kept apart so that finding one doesn't reload every server's catalog.
CREATE TABLE runtimes (film_id INTEGER PRIMARY KEY REFERENCES films ON DELETE CASCADE, minutes INTEGER NOT NULL);

-- Imported films whose facts are still to be looked up.
CREATE TABLE wanted_facts (film_id INTEGER PRIMARY KEY REFERENCES films ON DELETE CASCADE);
