"""What several cogs use: options, and screens that more than one command leads to. No cog lives here."""
