"""Cuts what is left of a schedule into heats: sets of matches that one set of bot processes may play.

A bot process that met the same cards from a second seat would know a hidden hand. So the schedule is taken in blocks
of consecutive series. The first matches of a block's series are one heat, their second matches another, and so on.
The first block is short, so that whole series finish early. Later ones are longer, since each heat starts its bots
anew. With fresh deals no cards come twice, so a block is only shared out among the jobs.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from math import ceil
from typing import NamedTuple

from arena.pairing.schedule import Pairing, Series

# Sizes of a block, in series.
_SMALLEST_BLOCK = 4
_FIRST_BLOCK = 16
_LARGEST_BLOCK = 4096
_UNCUT = 32  # fewer than this are one block, since starting the bots again would cost more than playing them

_START_S = 1.5  # about what a heat spends on starting its processes, however many matches it has


class Pace(NamedTuple):
    heat_s: float = 90.0  # what a heat is sized to take
    growth: float = 64.0  # the most that a block grows on the last


def unplayed(schedule: Iterable[Series], stored: Iterator[int]) -> Iterator[Series]:
    """For each series that has any, its matches that are not among the ascending numbers `stored`."""
    next_stored = next(stored, None)
    for series in schedule:
        missing = []
        for pairing in series:
            while next_stored is not None and next_stored < pairing.number:
                next_stored = next(stored, None)
            if next_stored != pairing.number:
                missing.append(pairing)
        if missing:
            yield missing


class Heats:
    def __init__(
        self,
        series: Iterator[Series],
        *,
        series_left: int,
        series_size: int,
        jobs: int,
        fresh: bool,
        pace: Pace,
        series_wanted: Callable[[], int | None] = lambda: None,
    ) -> None:
        """`series_left` may be an estimate. `series_wanted` guesses how many more are needed, if not all."""
        self._series_wanted = series_wanted
        self._series = series
        self._series_left = series_left
        self._fresh = fresh
        self._heats_in_block = min(jobs, series_size) if fresh else series_size
        self._series_size = series_size
        self._blocks_at_once = ceil(jobs / series_size)
        self._pace = pace
        self._block_size = _FIRST_BLOCK
        self._ready: deque[list[Pairing]] = deque()

    def take(self) -> list[Pairing]:
        """The next heat; empty when none is left."""
        if not self._ready:
            self._cut_next_block()
        return self._ready.popleft() if self._ready else []

    def put_back(self, heat: list[Pairing]) -> None:
        if heat:
            self._ready.appendleft(heat)

    def timed(self, matches: int, seconds: float) -> None:
        """Size the next block by how long a heat took."""
        playing_s = max(seconds - _START_S, 0.001)
        growth = min(self._pace.heat_s / playing_s, self._pace.growth)
        series = matches * self._heats_in_block / self._series_size
        self._block_size = max(_SMALLEST_BLOCK, min(int(series * growth), _LARGEST_BLOCK))

    def _next_block_size(self) -> int:
        even_share = max(ceil(self._series_left / self._blocks_at_once), _SMALLEST_BLOCK)
        near_the_end = even_share < max(2 * self._block_size, _UNCUT)
        size = even_share if near_the_end else self._block_size
        wanted = self._series_wanted()
        if wanted is None:
            return size
        return min(size, max(wanted, _FIRST_BLOCK))  # fewer matches at once would make small, costly frames

    def _cut_next_block(self) -> None:
        block = list(islice(self._series, self._next_block_size()))
        self._series_left -= len(block)
        pairings = [pairing for series in block for pairing in series]
        heats = defaultdict(list)
        for place, pairing in enumerate(pairings):
            heat = place % self._heats_in_block if self._fresh else pairing.id.rotation
            heats[heat].append(pairing)
        self._ready.extend(heats.values())
