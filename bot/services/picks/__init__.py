"""Use cases that find films for a member or a group."""
