"""What replies look like."""
