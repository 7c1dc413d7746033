"""One thin cog a feature: read the interaction, call the rules, reply."""
