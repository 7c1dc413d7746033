"""Use cases that add to the catalog, correct it and keep it fresh."""
