"""Lets a long computation give way to bots that are on the clock."""

import time
from collections.abc import Callable

Pause = Callable[[], None]  # called between small steps of the work; it may sleep

# Short turns slow a move on the same core by a sixth at most, where steady work would double its time.
# A low priority would not do: Linux often shares a core out by session, whatever the priorities.
_TURN_S = 0.002
_PAUSE_S = 0.012


def no_pause() -> None:
    """For work that has the machine to itself."""


class ShortTurns:
    """A `Pause` that sleeps after each short turn of work, unless it is in a hurry."""

    def __init__(self) -> None:
        self.in_a_hurry = False
        self._turn_ends_at = 0.0

    def __call__(self) -> None:
        if not self.in_a_hurry and time.monotonic() > self._turn_ends_at:
            time.sleep(_PAUSE_S)
            self._turn_ends_at = time.monotonic() + _TURN_S
