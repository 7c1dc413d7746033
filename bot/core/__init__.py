"""The records, stars, errors, settings and clock that every layer shares."""
