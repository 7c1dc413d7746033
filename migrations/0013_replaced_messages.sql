-- A night's earlier messages that still have their buttons, so that a restart doesn't leave them so.
CREATE TABLE replaced_messages (
    message_id INTEGER PRIMARY KEY,
    channel_id INTEGER NOT NULL,
    night_id INTEGER NOT NULL REFERENCES nights (id) ON DELETE CASCADE
) STRICT;
