"""Runs nights: applies their rules to the database, and makes Discord show the result."""
