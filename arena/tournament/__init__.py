"""One stored tournament: its settings, field, schedule, state and results."""
