"""The real bot in a browser, with sample members and no token."""
