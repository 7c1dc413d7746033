"""Builds the bot's replies, as data: their text, embeds and controls."""
