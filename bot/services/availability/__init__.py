"""Where films can be watched: a club's library, and streaming."""
