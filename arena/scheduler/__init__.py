"""Runs a tournament: hands heats to workers, stores what comes back, and knows when to stop."""
