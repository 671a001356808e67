"""Tournaments for bots that play Thousand. The public Python interface is `arena.sdk`."""

__version__ = "0.2.0"
