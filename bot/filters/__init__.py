"""Which films a member asked for: `parsing` reads text into a `FilmFilter`, and `masks` applies one to films."""
