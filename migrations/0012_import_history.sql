-- An import's record now holds all that its file said, also where that changed nothing, so that the imports that are
-- kept can be applied again when an earlier one is undone.
-- The key's columns come first, or SQLite 3.40's integrity check reports NULLs that aren't there.
CREATE TABLE new_imported_ratings (
    is_claimed INTEGER NOT NULL,  -- whether it is the history of a row of claimed_ratings, and not of ratings
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    stars REAL NOT NULL,
    rated_at INTEGER,
    source TEXT NOT NULL,
    source_value TEXT,
    review TEXT,
    replaces INTEGER NOT NULL,  -- whether the member chose the file's scores over those that were here
    earlier TEXT,  -- the rating that the row met, as JSON
    PRIMARY KEY (person_id, is_claimed, film_id, import_id)
) WITHOUT ROWID;
INSERT INTO new_imported_ratings
SELECT 0, import_id, person_id, film_id, stars, rated_at, source, NULL, review, 1, earlier FROM imported_ratings;
INSERT INTO new_imported_ratings
SELECT 1, import_id, person_id, film_id, old.stars, old.rated_at, source, NULL, NULL, 1, earlier
FROM imported_ratings AS old JOIN claimed_ratings USING (person_id, film_id, stars) WHERE source = 'table';
DROP TABLE imported_ratings;
ALTER TABLE new_imported_ratings RENAME TO imported_ratings;
CREATE INDEX imported_ratings_by_import ON imported_ratings (import_id);
CREATE INDEX imported_ratings_by_film ON imported_ratings (film_id);

-- Whether the member's own rating stands in the way of the one that came with their name.
ALTER TABLE claimed_ratings ADD COLUMN is_set_aside INTEGER NOT NULL DEFAULT 0;

-- Several imports may hold one mark.
DROP TRIGGER imported_mark_removed;
CREATE TABLE new_imported_marks (
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    kind TEXT NOT NULL,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    PRIMARY KEY (person_id, kind, film_id, import_id)
) WITHOUT ROWID;
INSERT INTO new_imported_marks SELECT * FROM imported_marks;
DROP TABLE imported_marks;
ALTER TABLE new_imported_marks RENAME TO imported_marks;
CREATE INDEX imported_marks_by_import ON imported_marks (import_id);
CREATE INDEX imported_marks_by_film ON imported_marks (film_id);
CREATE TRIGGER imported_mark_removed AFTER DELETE ON marks BEGIN
    DELETE FROM imported_marks WHERE person_id = old.person_id AND kind = old.kind AND film_id = old.film_id;
END;

-- The nights in a club's log that an earlier import had recorded already.
CREATE TABLE imported_nights (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    night_id INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE,
    PRIMARY KEY (night_id, import_id)
) WITHOUT ROWID;

-- The scores that a log gave on those nights.
CREATE TABLE imported_scores (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    night_id INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    stars REAL NOT NULL,
    earlier REAL,
    PRIMARY KEY (night_id, person_id, import_id)
) WITHOUT ROWID;
CREATE INDEX imported_scores_by_person ON imported_scores (person_id);
