"""One small reader for each outside format, and one matcher for all of them."""
