"""The results site: served live, or written as static files."""
