"""From a bot's files to a program."""
