-- NULL is the default for each setting.
ALTER TABLE guilds ADD COLUMN timezone TEXT;
ALTER TABLE guilds ADD COLUMN channel_id INTEGER;
ALTER TABLE guilds ADD COLUMN ping_role_id INTEGER;
ALTER TABLE guilds ADD COLUMN host_role_id INTEGER;
ALTER TABLE guilds ADD COLUMN vote_minutes INTEGER;

-- The queue. A film's earliest row is its suggester's; the others are support.
CREATE TABLE suggestions (
    id INTEGER PRIMARY KEY,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    suggested_at INTEGER NOT NULL,
    UNIQUE (person_id, film_id)
);
CREATE INDEX suggestions_by_film ON suggestions (film_id);

-- bot/nights/night.py explains the columns of this table and the next three.
CREATE TABLE nights (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    host_id INTEGER REFERENCES people ON DELETE SET NULL,
    channel_id INTEGER NOT NULL,
    starts_at INTEGER NOT NULL,
    scheduled INTEGER NOT NULL,
    vote_seconds INTEGER NOT NULL,
    genre TEXT,
    max_runtime INTEGER,
    repeat_weeks INTEGER NOT NULL,
    series_time TEXT,
    phase TEXT NOT NULL,
    deadline INTEGER,
    remind_at INTEGER,
    turn_id INTEGER REFERENCES people ON DELETE SET NULL,
    film_id INTEGER REFERENCES films ON DELETE SET NULL,
    outcome TEXT,
    started_at INTEGER,
    post INTEGER NOT NULL,
    reminder_post INTEGER,
    quiet_post INTEGER,
    revision INTEGER NOT NULL,
    due_at INTEGER,  -- when the scheduler must next look at it
    -- What Discord is known to show.
    message_channel_id INTEGER,
    message_id INTEGER,
    shown_post INTEGER NOT NULL DEFAULT 0,
    shown_revision INTEGER NOT NULL DEFAULT 0,
    posting INTEGER NOT NULL DEFAULT 0,
    event_id INTEGER,
    shown_event TEXT
);
CREATE INDEX nights_by_guild ON nights (guild_id, phase);
CREATE INDEX nights_by_film ON nights (film_id);
CREATE INDEX nights_by_host ON nights (host_id);
CREATE INDEX nights_by_turn ON nights (turn_id);
CREATE INDEX nights_due ON nights (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX nights_unshown ON nights (id) WHERE shown_revision < revision;

CREATE TABLE seats (
    night_id INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    going INTEGER,
    in_voice INTEGER NOT NULL,
    voted INTEGER NOT NULL,
    vetoed INTEGER NOT NULL,
    answered INTEGER NOT NULL,
    predicted REAL,
    stars REAL,
    PRIMARY KEY (night_id, person_id)
) WITHOUT ROWID;
CREATE INDEX seats_by_person ON seats (person_id);

CREATE TABLE ballot_entries (
    night_id INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE,
    position INTEGER NOT NULL,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    stars REAL NOT NULL,
    shown_stars REAL,
    runtime_minutes INTEGER,
    suggested_at INTEGER,
    suggester_id INTEGER REFERENCES people ON DELETE SET NULL,
    fan_id INTEGER REFERENCES people ON DELETE SET NULL,
    fan_film INTEGER,
    state TEXT NOT NULL,
    PRIMARY KEY (night_id, film_id)
) WITHOUT ROWID;
CREATE INDEX ballot_entries_by_film ON ballot_entries (film_id);
CREATE INDEX ballot_entries_by_suggester ON ballot_entries (suggester_id);
CREATE INDEX ballot_entries_by_fan ON ballot_entries (fan_id);

CREATE TABLE votes (
    night_id INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    PRIMARY KEY (night_id, person_id, film_id)
) WITHOUT ROWID;
CREATE INDEX votes_by_person ON votes (person_id);
CREATE INDEX votes_by_film ON votes (film_id);

-- Ratings wait here until the reveal, where no query for ratings can find them.
CREATE TABLE sealed_ratings (
    night_id INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    stars REAL NOT NULL CHECK (stars BETWEEN 1 AND 5),
    PRIMARY KEY (night_id, person_id)
) WITHOUT ROWID;
CREATE INDEX sealed_ratings_by_person ON sealed_ratings (person_id);
