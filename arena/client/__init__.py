"""What runs a Python bot: under a referee, or in its author's own process."""
