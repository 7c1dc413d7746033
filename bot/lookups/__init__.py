"""Facts from outside services. The bot works without any of them."""
