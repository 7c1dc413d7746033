-- A suggestion is kept once its film is watched, so that correcting or deleting that night can put it back.
ALTER TABLE suggestions ADD COLUMN night_id INTEGER REFERENCES nights (id) ON DELETE SET NULL;  -- NULL while queued
CREATE INDEX suggestions_by_night ON suggestions (night_id) WHERE night_id NOT NULL;
