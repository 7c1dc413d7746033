-- A merge is recorded with all that it moved or set aside, so that it can be reversed.
CREATE TABLE film_merges (
    old_id INTEGER PRIMARY KEY,  -- the film that was merged away
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    guild_id INTEGER REFERENCES guilds ON DELETE CASCADE,  -- NULL: it was a shared film
    by_admin INTEGER NOT NULL,
    old_film TEXT NOT NULL  -- its row, as JSON
);
CREATE INDEX film_merges_by_film ON film_merges (film_id);
CREATE INDEX film_merges_by_guild ON film_merges (guild_id);

CREATE TABLE merged_rows (
    old_id INTEGER NOT NULL REFERENCES film_merges ON DELETE CASCADE,
    person_id INTEGER REFERENCES people ON DELETE CASCADE,
    table_name TEXT NOT NULL,
    old_row TEXT NOT NULL,  -- JSON, as are the last two
    moved INTEGER NOT NULL DEFAULT 1,  -- 0 if the other film had a row in its place
    displaced TEXT,  -- that row, if the merge changed it
    outcome TEXT  -- and what it changed it to
);
CREATE INDEX merged_rows_by_merge ON merged_rows (old_id, table_name);
CREATE INDEX merged_rows_by_person ON merged_rows (person_id);

-- The record of a film that only one hidden member had goes with them.
CREATE TRIGGER private_merges_forgotten BEFORE DELETE ON people WHEN old.hidden BEGIN
    DELETE FROM film_merges WHERE guild_id = old.guild_id AND json_extract(old_film, '$.added_by') = old.id
    AND NOT EXISTS (SELECT 1 FROM merged_rows WHERE old_id = film_merges.old_id AND person_id != old.id);
END;

-- A server's own film and a film that it may be: a question for its admins, or their answer that the two differ.
CREATE TABLE possible_duplicates (
    own_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    other_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    kept_apart INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (own_id, other_id)
) WITHOUT ROWID;
CREATE INDEX possible_duplicates_by_other ON possible_duplicates (other_id);

-- A wrong id on Wikidata could merge one of the guide's films with a MovieLens film of quite another year.
-- The row stays the guide's film, as members have seen it. The MovieLens film gets a new row, with the
-- ratings that were given before the guide's film existed. Nothing stored tells whose the rest are.
CREATE TEMP TABLE fused AS
SELECT films.id, facts, json_extract(facts, '$.year') AS guides_year,
    (SELECT seq FROM sqlite_sequence WHERE name = 'films') + row_number() OVER (ORDER BY films.id) AS new_id
FROM films JOIN statements ON film_id = films.id AND statements.origin = 'guide'
WHERE films.guild_id IS NULL AND films.origin = 'movielens' AND abs(json_extract(facts, '$.year') - year) > 3
AND films.id IN (SELECT film_id FROM film_redirects);

INSERT INTO films (id, title, year, genres, aliases, movielens_id, imdb_id, tmdb_id,
    reference_id, rating_count, rating_mean, recent_count)
SELECT new_id, title, year, genres, aliases, movielens_id, imdb_id, tmdb_id,
    reference_id, rating_count, rating_mean, recent_count FROM fused JOIN films USING (id);
UPDATE statements SET film_id = (SELECT new_id FROM fused WHERE id = film_id)
WHERE origin = 'movielens' AND film_id IN (SELECT id FROM fused);
UPDATE ratings SET film_id = (SELECT new_id FROM fused WHERE id = film_id)
WHERE film_id IN (SELECT id FROM fused)
AND CAST(strftime('%Y', rated_at, 'unixepoch') AS INTEGER) < (SELECT guides_year FROM fused WHERE id = film_id);
UPDATE films SET (title, year) = (SELECT json_extract(facts, '$.title'), guides_year FROM fused WHERE fused.id = films.id),
    origin = 'guide', genres = '', aliases = '', movielens_id = NULL, imdb_id = NULL, tmdb_id = NULL,
    reference_id = NULL, rating_count = 0, rating_mean = NULL, recent_count = NULL
WHERE id IN (SELECT id FROM fused);
DROP TABLE fused;

-- Ids that only Wikidata gave become part of its statement, so that they are withdrawn with it.
CREATE TEMP TABLE unvouched AS
SELECT id FROM films JOIN statements ON film_id = id AND statements.origin = 'wikidata'
WHERE films.guild_id IS NULL AND movielens_id IS NULL;
UPDATE statements SET facts = json_patch(facts,
    (SELECT json_object('imdb_id', imdb_id, 'tmdb_id', tmdb_id) FROM films WHERE id = film_id))
WHERE origin = 'wikidata' AND film_id IN unvouched;
UPDATE films SET imdb_id = NULL, tmdb_id = NULL WHERE id IN unvouched;
DROP TABLE unvouched;

-- The shared films are published again, by today's rules of whom to believe.
UPDATE catalog_revisions SET revision = revision + 1 WHERE scope = 0;
