"""Use cases for a server's members, their privacy, and its settings."""
