ALTER TABLE nights ADD COLUMN typed_when TEXT;  -- JSON: a past night's date as typed and when, until there is a zone
ALTER TABLE nights ADD COLUMN moved_at INTEGER;
ALTER TABLE nights ADD COLUMN is_from_poll INTEGER NOT NULL DEFAULT 0;
ALTER TABLE nights ADD COLUMN maybe_post INTEGER;
ALTER TABLE nights ADD COLUMN is_last_call INTEGER NOT NULL DEFAULT 0;
ALTER TABLE nights ADD COLUMN repeat_monthly TEXT;
ALTER TABLE nights ADD COLUMN film_count INTEGER NOT NULL DEFAULT 1;
ALTER TABLE nights ADD COLUMN series_film_count INTEGER NOT NULL DEFAULT 1;
ALTER TABLE nights ADD COLUMN part_of INTEGER;  -- the row of the evening's first film
ALTER TABLE nights ADD COLUMN part INTEGER NOT NULL DEFAULT 1;
ALTER TABLE nights ADD COLUMN is_followed INTEGER NOT NULL DEFAULT 0;
UPDATE nights SET is_last_call = 1 WHERE phase = 'choosing' AND (NOT scheduled OR deadline > starts_at - 7200);

ALTER TABLE seats ADD COLUMN maybe INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN lost_vote INTEGER NOT NULL DEFAULT 0;
-- Stars from someone who had said Not going now count them in, as they already counted in the score.
UPDATE seats SET going = 1 WHERE going = 0 AND answered AND (night_id, person_id) IN (
    SELECT night_id, person_id FROM sealed_ratings);
ALTER TABLE ballot_entries ADD COLUMN vetoes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE guilds ADD COLUMN suggestions INTEGER;

CREATE TABLE date_polls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    host_id INTEGER REFERENCES people ON DELETE SET NULL,
    channel_id INTEGER NOT NULL,
    plan TEXT NOT NULL,  -- JSON: what its night will be like
    times TEXT NOT NULL,  -- a JSON array
    state TEXT NOT NULL,
    deadline INTEGER,  -- NULL once it is over
    post INTEGER NOT NULL,
    quiet_post INTEGER,
    revision INTEGER NOT NULL,
    -- What Discord is known to show.
    message_channel_id INTEGER,
    message_id INTEGER,
    shown_post INTEGER NOT NULL DEFAULT 0,
    shown_revision INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX date_polls_by_guild ON date_polls (guild_id);
CREATE INDEX date_polls_due ON date_polls (deadline) WHERE deadline NOT NULL;
CREATE INDEX date_polls_unshown ON date_polls (id) WHERE shown_revision < revision;

CREATE TABLE poll_answers (
    poll_id INTEGER NOT NULL REFERENCES date_polls (id) ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    can TEXT,  -- the times, as JSON arrays; NULL until they answer about new ones
    maybe TEXT,
    PRIMARY KEY (poll_id, person_id)
) STRICT, WITHOUT ROWID;

-- Films that a member typed in, until an admin approves them.
CREATE TABLE typed_films (
    film_id INTEGER PRIMARY KEY REFERENCES films ON DELETE CASCADE,
    person_id INTEGER REFERENCES people ON DELETE SET NULL
) STRICT;

CREATE TABLE blocks (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    digest TEXT NOT NULL,  -- of the server's and the user's ids, which is all that outlasts /forget
    person_id INTEGER UNIQUE REFERENCES people ON DELETE SET NULL,
    hides_by_choice INTEGER NOT NULL,
    cleared TEXT,  -- JSON: what Undo puts back on nights and polls
    PRIMARY KEY (guild_id, digest)
) STRICT, WITHOUT ROWID;
