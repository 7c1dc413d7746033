-- When a filter was found to be held by nothing but buttons. NULL if it is in use, or has been typed again since.
ALTER TABLE filters ADD COLUMN unused_since INTEGER;
