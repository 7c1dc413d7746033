-- When a filter was found to be held by nothing but buttons. NULL if it is in use, or has been typed again since.
ALTER TABLE filters ADD COLUMN unused_since INTEGER;

-- When the row that a merge recorded was found to have been deleted. NULL while it exists.
ALTER TABLE merged_rows ADD COLUMN orphaned_since INTEGER;
