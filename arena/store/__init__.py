"""A tournament's folder and its database."""
