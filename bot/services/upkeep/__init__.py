"""Use cases that keep an installation healthy: expiry, outages and restores."""
