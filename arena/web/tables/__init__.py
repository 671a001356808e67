"""The pages where people play."""
