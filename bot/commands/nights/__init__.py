"""The commands and buttons of a movie night."""
