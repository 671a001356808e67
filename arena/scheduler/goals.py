"""When a run is over."""

import time
from collections.abc import Sequence
from math import ceil

from arena.competition.comparison import ComparisonScore
from arena.game.played import Played
from arena.pairing.heats import Pace
from arena.progress import EffectSoFar, GoalStatus, OnTrial, TimeLeft


class Goal:
    """This one is to play the whole schedule; others stop sooner, or go on."""

    pace = Pace()
    batch_s = 0.2  # results wait this long at most, to be stored in one transaction
    is_kept = True  # whether the matches are a result, whose folder and seed are announced

    def is_reached(self) -> bool:
        """Whether to stop now, leaving the matches in flight unplayed."""
        return False

    def saw(self, stored: Sequence[Played]) -> None:
        """Called with each batch once it is stored."""

    def series_to_go(self) -> int | None:
        """A guess at how many more series must finish, for a goal that the results decide."""
        return None

    def more_rounds(self, rounds: int, round_size: int) -> int:
        """How many to add, now that `rounds` of `round_size` matches are played."""
        return 0

    def status(self) -> GoalStatus | None:
        return None


class Deadline(Goal):
    """As many whole rounds as fit. It commits to half of those that seem to, and then measures again."""

    def __init__(self, seconds: float, most_rounds: int) -> None:
        self._most_rounds = most_rounds
        self._measured_since = time.monotonic()
        self._ends_at = self._measured_since + seconds
        self._played = 0

    def saw(self, stored: Sequence[Played]) -> None:
        self._played += len(stored)

    def more_rounds(self, rounds: int, round_size: int) -> int:
        now = time.monotonic()
        seconds_left = self._ends_at - now
        if seconds_left <= 0:
            fitting = 0
        elif self._played:
            matches_a_second = self._played / (now - self._measured_since)
            fitting = int(seconds_left * matches_a_second / round_size)
        else:
            fitting = 1  # a finished tournament was resumed, so its pace is not known yet
        self._measured_since = now
        self._played = 0
        half = (fitting + 1) // 2
        return max(0, min(half, self._most_rounds - rounds))

    def status(self) -> TimeLeft:
        return TimeLeft(self._ends_at - time.monotonic())


class UntilSure(Goal):
    """A comparison, which stops at its verdict."""

    pace = Pace(heat_s=10, growth=4)  # whole series must come often, or the test learns late that it can stop
    batch_s = 0.05

    def __init__(self, score: ComparisonScore, margin: float) -> None:
        self._margin = margin
        self.score = score

    def is_reached(self) -> bool:
        return self.score.decided

    def saw(self, stored: Sequence[Played]) -> None:
        for played in stored:
            self.score.add(played)

    def series_to_go(self) -> int:
        """If the effect stays as it is. The interval narrows at best in step with the series, so this errs low."""
        test = self.score.test
        low, high = test.interval
        size = abs(test.effect)
        reach_towards_zero = test.effect - low if test.effect > 0 else high - test.effect
        reach_outwards = max(high, -low) - size
        shrinkings = []  # by which the interval must narrow, for each verdict that is in sight
        if size > 0:
            shrinkings.append(reach_towards_zero / size)
        if size < self._margin:
            shrinkings.append(reach_outwards / (self._margin - size))
        return ceil(test.count * (min(shrinkings) - 1))

    def status(self) -> GoalStatus:
        test = self.score.test
        return EffectSoFar(series=test.count, effect=test.effect, interval=test.interval)


class Trial(Goal):
    """Plays for a short while, to measure the pace."""

    is_kept = False
    _LENGTH_S = 20.0
    _LONGEST_S = 300.0  # if no match has ended by then
    _FIRST_BATCH_S = 0.2  # how long after the start the first batch comes

    def __init__(self) -> None:
        self.matches_a_second = 0.0
        self._began: float | None = None
        self._seconds = 0.0
        self._played = 0

    def is_reached(self) -> bool:
        return self._seconds > (self._LENGTH_S if self._played else self._LONGEST_S)

    def saw(self, stored: Sequence[Played]) -> None:
        if self._began is None:
            self._began = time.monotonic() - self._FIRST_BATCH_S
        self._seconds = time.monotonic() - self._began
        self._played += len(stored)
        if stored:
            self.matches_a_second = self._played / self._seconds

    def status(self) -> GoalStatus:
        return OnTrial()
