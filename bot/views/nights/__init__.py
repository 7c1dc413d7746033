"""What a movie night looks like."""
