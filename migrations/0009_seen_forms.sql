-- When the "Seen any?" form that gave a mark was answered: 'seen' is then a tick, and 'unseen' a blank. No two of a
-- person's forms share a time, so it also says which marks one Undo takes back. NULL for every other mark.
ALTER TABLE marks ADD COLUMN answered_at INTEGER;
