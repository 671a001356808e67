"""Lets a long computation give way to bots that are on the clock."""

from collections.abc import Callable

Pause = Callable[[], None]  # called between small steps of the work; it may sleep


def no_pause() -> None:
    """For work that has the machine to itself."""
