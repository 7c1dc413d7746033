-- A filter is stored once, as data, under a digest of its contents. Whatever uses one holds its id, or 0 for none.
CREATE TABLE filters (
    id INTEGER PRIMARY KEY,
    clauses TEXT NOT NULL
) STRICT;

-- Filters that were stored as words. Their users hold the negative of `id` until the bot has parsed them, at its start.
CREATE TABLE worded_filters (
    id INTEGER PRIMARY KEY,
    wording TEXT NOT NULL UNIQUE
) STRICT;
INSERT INTO worded_filters (wording) SELECT theme FROM (
    SELECT theme FROM nights UNION SELECT series_theme FROM nights
    UNION SELECT theme FROM suggestions UNION SELECT kind FROM liked_kinds
) WHERE theme != '';

ALTER TABLE nights ADD COLUMN filter_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE nights ADD COLUMN series_filter_id INTEGER NOT NULL DEFAULT 0;
UPDATE nights SET filter_id = -worded_filters.id FROM worded_filters WHERE wording = theme;
UPDATE nights SET series_filter_id = -worded_filters.id FROM worded_filters WHERE wording = series_theme;
ALTER TABLE nights DROP COLUMN theme;
ALTER TABLE nights DROP COLUMN series_theme;

ALTER TABLE suggestions ADD COLUMN filter_id INTEGER NOT NULL DEFAULT 0;  -- what they tagged the film with
UPDATE suggestions SET filter_id = -worded_filters.id FROM worded_filters WHERE wording = theme;
ALTER TABLE suggestions DROP COLUMN theme;

ALTER TABLE liked_kinds RENAME TO worded_kinds;
CREATE TABLE liked_kinds (
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    filter_id INTEGER NOT NULL,
    PRIMARY KEY (person_id, filter_id)
) WITHOUT ROWID;
INSERT INTO liked_kinds SELECT person_id, -id FROM worded_kinds JOIN worded_filters ON wording = kind;
DROP TABLE worded_kinds;
