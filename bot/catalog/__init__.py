"""Films: titles, search, MovieLens editions and look-ups."""
