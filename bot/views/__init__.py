"""Builds the bot's replies, as data: their text, pictures and controls."""
