"""Clients of the outside services, from MovieLens to media servers. The bot works without any of them."""
