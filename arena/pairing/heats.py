"""Cuts what is left of a schedule into heats.

A bot process that met the same cards from a second seat would know a hidden hand. So the schedule is taken in runs
of consecutive series, and each rotation of a run is one heat. The first run is short, so that whole series finish
early; later ones are longer, since each heat starts its bots anew.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from math import ceil
from typing import NamedTuple

from arena.pairing.schedule import Series

FIRST_RUN, LONGEST_RUN = 8, 4096  # series
_UNCUT = 32  # series; fewer are one run, since starting the bots again would cost more than playing them
_START_S = 1.5  # about what a heat spends on starting its processes, however many matches it has


class Pace(NamedTuple):
    heat_s: float = 90.0  # what a heat is sized to take
    growth: float = 64.0  # the most that a run grows on the last


class Slot(NamedTuple):
    """One match of a series."""

    series: Series
    lineup: int

    @property
    def number(self) -> int:
        return self.series.first + self.lineup


def unplayed(schedule: Iterable[Series], stored: Iterator[int]) -> Iterator[list[Slot]]:
    """For each series that has any, its matches that are not among the ascending numbers `stored`."""
    upcoming = next(stored, None)
    for series in schedule:
        slots = []
        for lineup in range(len(series.lineups)):
            while upcoming is not None and upcoming < series.first + lineup:
                upcoming = next(stored, None)
            if upcoming != series.first + lineup:
                slots.append(Slot(series, lineup))
        if slots:
            yield slots


class Heats:
    def __init__(self, series: Iterator[list[Slot]], left: int, runs_at_once: int, pace: Pace) -> None:
        """`left` estimates the number of series."""
        self._series, self._left, self._runs_at_once, self._pace = series, left, runs_at_once, pace
        self._size = FIRST_RUN
        self._ready: deque[list[Slot]] = deque()

    def take(self) -> list[Slot]:
        """The next heat; empty when none is left."""
        if not self._ready:
            share = max(ceil(self._left / self._runs_at_once), FIRST_RUN // 2)
            run = list(islice(self._series, share if share < max(2 * self._size, _UNCUT) else self._size))
            self._left -= len(run)
            heats: dict[int, list[Slot]] = {}
            for slots in run:
                for slot in slots:
                    heats.setdefault(slot.lineup, []).append(slot)
            self._ready.extend(heats.values())
        return self._ready.popleft() if self._ready else []

    def put_back(self, heat: list[Slot]) -> None:
        if heat:
            self._ready.appendleft(heat)

    def timed(self, matches: int, seconds: float) -> None:
        fits = matches * min(self._pace.heat_s / max(seconds - _START_S, 1e-3), self._pace.growth)
        self._size = max(FIRST_RUN // 2, min(int(fits), LONGEST_RUN))
