"""The use cases, one package a subject. Every write transaction starts here, and nothing here knows Discord."""
