"""Who is in a zone, worked out from its sensors with no labels."""
