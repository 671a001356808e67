"""Reads what was handed in as a bot."""
