-- The films that a club has: on the operator's media server, or in a list that an admin imported.
CREATE TABLE library_films (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    source TEXT NOT NULL,  -- the media server's name, or 'list'
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    import_id INTEGER NOT NULL DEFAULT 0,  -- a film has a row for each list that it was in
    link TEXT,
    replaced_by INTEGER REFERENCES imports ON DELETE CASCADE,  -- the row stays while that import can be undone
    PRIMARY KEY (guild_id, film_id, source, import_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX library_films_by_film ON library_films (film_id);
CREATE INDEX library_films_by_replacement ON library_films (replaced_by) WHERE replaced_by NOT NULL;

CREATE TRIGGER private_film_in_library AFTER INSERT ON library_films BEGIN
    UPDATE films SET added_by = NULL WHERE id = new.film_id AND (SELECT hidden FROM people WHERE id = added_by);
END;

-- The suggestions that only lists have made, while those can be undone.
CREATE TABLE imported_suggestions (
    suggestion_id INTEGER NOT NULL REFERENCES suggestions (id) ON DELETE CASCADE,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    PRIMARY KEY (suggestion_id, import_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE subscriptions (
    person_id INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    country TEXT NOT NULL,
    services TEXT NOT NULL  -- their ids, as a JSON array
) STRICT;

-- What the streaming source has said, for all servers.
CREATE TABLE streaming_checks (
    country TEXT NOT NULL,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    checked_at INTEGER NOT NULL,
    known_until INTEGER NOT NULL,  -- 0 if the source doesn't know the film
    PRIMARY KEY (country, film_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX streaming_checks_by_film ON streaming_checks (film_id);

CREATE TABLE streaming_offers (
    country TEXT NOT NULL,
    service TEXT NOT NULL,
    kind TEXT NOT NULL,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    name TEXT NOT NULL,
    link TEXT,
    until INTEGER NOT NULL,
    PRIMARY KEY (country, service, kind, film_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX streaming_offers_by_film ON streaming_offers (film_id, country);

-- How far each list of a service's most popular films has been read.
CREATE TABLE streaming_charts (
    country TEXT NOT NULL,
    service TEXT NOT NULL,
    genre TEXT NOT NULL,  -- empty for all
    started_at INTEGER NOT NULL,
    pages INTEGER NOT NULL,
    cursor TEXT,  -- NULL once it is finished
    PRIMARY KEY (country, service, genre)
) STRICT, WITHOUT ROWID;

CREATE TABLE streaming_requests (
    made_at INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    number INTEGER NOT NULL
) STRICT;

CREATE TABLE feeds (
    person_id INTEGER PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    username TEXT NOT NULL,  -- on Letterboxd
    import_id INTEGER NOT NULL,  -- that linked it
    checked_at INTEGER NOT NULL,
    is_missing INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The entries that have been dealt with, so that none is imported twice.
CREATE TABLE feed_entries (
    person_id INTEGER NOT NULL REFERENCES feeds (person_id) ON DELETE CASCADE,
    guid TEXT NOT NULL,
    stars REAL,
    waiting TEXT,  -- the whole entry as JSON, while its film is in doubt
    PRIMARY KEY (person_id, guid)
) STRICT, WITHOUT ROWID;

-- Noted while a feed is linked, so that no feed brings a removed rating back.
CREATE TABLE removed_ratings (
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    removed_at INTEGER NOT NULL,
    PRIMARY KEY (person_id, film_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX removed_ratings_by_film ON removed_ratings (film_id);
