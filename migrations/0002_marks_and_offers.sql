-- What a member has said about a film short of rating it. 'unseen' is the quiz's "haven't seen".
CREATE TABLE marks (
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('seen', 'dismissed', 'watchlist', 'unseen')),
    PRIMARY KEY (person_id, kind, film_id)
) WITHOUT ROWID;
CREATE INDEX marks_by_film ON marks (film_id);

CREATE TRIGGER mark_added AFTER INSERT ON marks BEGIN
    UPDATE people SET revision = revision + 1 WHERE id = new.person_id;
END;
CREATE TRIGGER mark_changed AFTER UPDATE ON marks BEGIN
    UPDATE people SET revision = revision + 1 WHERE id IN (old.person_id, new.person_id);
END;
CREATE TRIGGER mark_removed AFTER DELETE ON marks BEGIN
    UPDATE people SET revision = revision + 1 WHERE id = old.person_id;
END;

-- Films that a person was offered as part of a group, so that asking again moves on.
CREATE TABLE offers (
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    film_id INTEGER NOT NULL REFERENCES films ON DELETE CASCADE,
    offered_at INTEGER NOT NULL,
    PRIMARY KEY (person_id, film_id)
) WITHOUT ROWID;
CREATE INDEX offers_by_film ON offers (film_id);
