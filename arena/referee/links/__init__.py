"""How a referee reaches a bot, launched or remote, and keeps its time."""
