"""Schedules for fields too large for a round robin. Stored tournaments depend on every choice made here.

The bots stand on a ring. A pattern is a table as places on that ring, and turning it round the ring gives a round's
tables. So every bot plays equally often, and how often two meet depends only on their distance on the ring.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations

from arena.pairing.schedule import Schedule, Table, cyclic_order

Pattern = tuple[int, ...]


class _Ring:
    """Counts how often each distance has been used, so that each pattern can take those that were used least."""

    def __init__(self, bots: int) -> None:
        self._bots = bots
        self._met = [0] * bots  # by distance: how often two bots shared a table
        self._followed = [0] * bots  # by distance: how often one sat right after the other

    def next_pattern(self, size: int) -> Pattern:
        pattern = self._best_order(self._best_places(size))
        for distance in self._pair_distances(pattern):
            self._met[distance] += 1
        for distance in self._neighbour_distances(pattern):
            self._followed[distance] += 1
        return pattern

    def _best_places(self, size: int) -> Pattern:
        if size == 1:
            return (0,)
        rarest = min(range(1, self._bots), key=self._met.__getitem__)
        others = [place for place in range(1, self._bots) if place != rarest]
        patterns = ((0, rarest, *rest) for rest in combinations(others, size - 2))
        return min(patterns, key=lambda pattern: _crowding(self._met, self._pair_distances(pattern)))

    def _best_order(self, places: Pattern) -> Pattern:
        orders = ((0, *rest) for rest in permutations(places[1:]))
        return min(orders, key=lambda order: _crowding(self._followed, self._neighbour_distances(order)))

    def _pair_distances(self, pattern: Pattern) -> list[int]:
        return [(one - other) % self._bots for one, other in permutations(pattern, 2)]

    def _neighbour_distances(self, pattern: Pattern) -> list[int]:
        return [(place - pattern[seat - 1]) % self._bots for seat, place in enumerate(pattern)]


def _crowding(counts: list[int], distances: list[int]) -> int:
    """How much the sum of the squared counts would grow if these distances were used."""
    return sum(2 * counts[distance] + distances.count(distance) for distance in distances)


def patterns(bots: int, size: int) -> Iterator[Pattern]:
    """One for each round."""
    ring = _Ring(bots)
    while True:
        yield ring.next_pattern(size)


def _turned(names: Sequence[str], pattern: Pattern) -> Iterator[Table]:
    for turn in range(len(names)):
        yield tuple(names[(place + turn) % len(names)] for place in pattern)


class Balanced(Schedule):
    """As many tables a round as there are bots."""

    def __init__(self, names: Sequence[str], seats: int) -> None:
        self._names = names
        self.series_size = seats
        self.tables = len(names)

    def rounds(self) -> Iterator[Iterable[Table]]:
        for pattern in patterns(bots=len(self._names), size=self.series_size):
            yield _turned(self._names, pattern)


class Gauntlet(Schedule):
    """Each challenger meets a balanced round of the field. Challengers never meet each other."""

    def __init__(self, challengers: Sequence[str], field: Sequence[str], seats: int) -> None:
        self._challengers = challengers
        self._field = field
        self.series_size = seats
        self.tables = len(challengers) * len(field)

    def rounds(self) -> Iterator[Iterable[Table]]:
        for number, pattern in enumerate(patterns(bots=len(self._field), size=self.series_size - 1)):
            yield [
                cyclic_order((challenger, *rivals), number)
                for rivals in _turned(self._field, pattern)
                for challenger in self._challengers
            ]
