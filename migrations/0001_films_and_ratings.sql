-- Times are Unix seconds. Ids that end up in buttons are AUTOINCREMENT, so none is ever used twice.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE guilds (id INTEGER PRIMARY KEY);

CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    user_id INTEGER,  -- NULL for a name in a club's table that no member has claimed
    name TEXT NOT NULL,
    active_at INTEGER NOT NULL,
    hidden INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,  -- moves whenever their ratings do, so caches know
    UNIQUE (guild_id, user_id)
);
CREATE INDEX people_by_user ON people (user_id);

CREATE TABLE films (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER REFERENCES guilds ON DELETE CASCADE,  -- NULL: every server has it
    title TEXT NOT NULL,
    year INTEGER,
    genres TEXT NOT NULL,  -- one a line
    aliases TEXT NOT NULL,  -- one a line
    runtime_minutes INTEGER,
    director TEXT,
    movielens_id INTEGER,
    imdb_id INTEGER,
    tmdb_id INTEGER,
    renown INTEGER NOT NULL,  -- see Renown in recommender/shelf.py
    -- Its id, rating count and mean in the reference edition.
    reference_id INTEGER,
    rating_count INTEGER NOT NULL,
    rating_mean REAL
);
CREATE INDEX films_by_guild ON films (guild_id);

CREATE TABLE film_redirects (
    old_id INTEGER PRIMARY KEY,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE
);
CREATE INDEX film_redirects_by_film ON film_redirects (film_id);

-- Moves whenever films change. Scope 0 is the shared catalog; any other is a server's id.
CREATE TABLE catalog_revisions (scope INTEGER PRIMARY KEY, revision INTEGER NOT NULL);

CREATE TRIGGER film_added AFTER INSERT ON films BEGIN
    INSERT INTO catalog_revisions VALUES (coalesce(new.guild_id, 0), 1)
    ON CONFLICT (scope) DO UPDATE SET revision = revision + 1;
END;
CREATE TRIGGER film_changed AFTER UPDATE ON films BEGIN
    UPDATE catalog_revisions SET revision = revision + 1 WHERE scope = coalesce(new.guild_id, 0);
END;
CREATE TRIGGER film_removed AFTER DELETE ON films BEGIN
    UPDATE catalog_revisions SET revision = revision + 1 WHERE scope = coalesce(old.guild_id, 0);
END;

CREATE TABLE ratings (
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    stars REAL NOT NULL CHECK (stars BETWEEN 1 AND 5),
    rated_at INTEGER,  -- NULL if the source gave no usable date
    source TEXT NOT NULL,
    source_value TEXT,
    PRIMARY KEY (person_id, film_id)
) WITHOUT ROWID;
CREATE INDEX ratings_by_film ON ratings (film_id);

CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    UPDATE people SET revision = revision + 1 WHERE id = new.person_id;
END;
CREATE TRIGGER rating_changed AFTER UPDATE ON ratings BEGIN
    UPDATE people SET revision = revision + 1 WHERE id IN (old.person_id, new.person_id);
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    UPDATE people SET revision = revision + 1 WHERE id = old.person_id;
END;
CREATE TRIGGER hiding_changed AFTER UPDATE OF hidden ON people BEGIN
    UPDATE people SET revision = revision + 1 WHERE id = new.id;
END;

-- The ratings that others may see. Whatever is shown to others starts from here.
CREATE VIEW visible_ratings AS
SELECT people.guild_id, ratings.* FROM people JOIN ratings ON ratings.person_id = people.id WHERE NOT people.hidden;
