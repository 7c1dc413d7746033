"""Movie Night: everything that knows Discord, SQL or the network."""
