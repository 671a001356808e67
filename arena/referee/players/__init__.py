"""A bot as a player: its frames and replies, and what each of its failures costs."""
