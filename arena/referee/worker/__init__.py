"""A referee's process, which plays one heat after another."""
