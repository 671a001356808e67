"""When a run is over."""

import time
from collections.abc import Sequence

from arena.game.played import Played
from arena.pairing.heats import Pace
from arena.text import duration


class Goal:
    """This one is to play the whole schedule; others stop sooner, or go on."""

    pace = Pace()
    kept = True  # whether the matches are a result, whose folder and seed are announced
    reached = False  # stop now, leaving matches in flight unplayed

    def saw(self, stored: Sequence[Played]) -> None:
        """Called with each batch once it is stored."""

    def more_rounds(self, rounds: int, round_size: int) -> int:
        """How many to add, now that `rounds` of `round_size` matches are played."""
        return 0

    def remark(self) -> str:
        """Shown beside the progress, instead of the time left."""
        return ""


class Deadline(Goal):
    """As many whole rounds as fit. It commits to half of those that seem to, and then measures again."""

    def __init__(self, seconds: float, most_rounds: int) -> None:
        self._end, self._most = time.monotonic() + seconds, most_rounds
        self._since, self._played = time.monotonic(), 0

    def saw(self, stored: Sequence[Played]) -> None:
        self._played += len(stored)

    def more_rounds(self, rounds: int, round_size: int) -> int:
        now = time.monotonic()
        fit = int((self._end - now) * (self._played / (now - self._since) if self._played else 0) / round_size)
        if not self._played and now < self._end:
            fit = 1  # a finished tournament was resumed, so its pace is not known yet
        self._since, self._played = now, 0
        return max(0, min((fit + 1) // 2, self._most - rounds))

    def remark(self) -> str:
        left = round(self._end - time.monotonic())
        return f"{duration(left)} of the time left" if left > 0 else "finishing the round"


class Trial(Goal):
    """Plays for a short while, to measure the pace."""

    kept = False
    SECONDS, LONGEST_S = 20.0, 300.0

    def __init__(self) -> None:
        self.rate = 0.0  # matches a second
        self._began: float | None = None
        self._played = 0

    def saw(self, stored: Sequence[Played]) -> None:
        self._began = self._began or time.monotonic() - 0.2  # the first batch comes that long after the start
        seconds, self._played = time.monotonic() - self._began, self._played + len(stored)
        if stored:
            self.rate = self._played / seconds
        self.reached = seconds > (self.SECONDS if self._played else self.LONGEST_S)

    def remark(self) -> str:
        return "a trial"
