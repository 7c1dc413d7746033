"""A movie night's public message at each stage, and the private replies to its buttons."""
