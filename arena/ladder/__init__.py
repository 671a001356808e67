"""A ladder: a tournament whose field changes, and whose tables are drawn as it goes."""
