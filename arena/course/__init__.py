"""People and their marks."""
