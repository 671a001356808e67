"""The environments in which a bot is trained."""
