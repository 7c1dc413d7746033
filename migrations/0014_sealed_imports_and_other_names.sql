-- Whether a sealed rating came from a file. Undoing an import takes back no other.
ALTER TABLE sealed_ratings ADD COLUMN is_imported INTEGER NOT NULL DEFAULT 0;

-- What else a club's table calls the person who has people.table_name.
CREATE TABLE other_table_names (
    person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    other_name TEXT NOT NULL,
    import_id INTEGER,  -- whose question settled it, if one did
    PRIMARY KEY (person_id, other_name)
) WITHOUT ROWID;
