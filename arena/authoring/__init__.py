"""Tools for a bot's author: starting, checking, debugging and connecting a bot."""
