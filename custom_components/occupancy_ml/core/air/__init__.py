"""What the air is like."""
