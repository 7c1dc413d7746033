"""A server's ratings and models turned into picks. No Discord types."""
