"""Schedules for fields too large for a round robin. Stored tournaments depend on every choice made here."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from arena.pairing.schedule import Schedule, Table, cyclic_order


def patterns(bots: int, size: int) -> Iterator[tuple[int, ...]]:
    """For each round, a table as places on a ring of all the bots; turning it round the ring gives the round's tables.

    So every bot plays equally often, and how often two meet depends only on their distance on the ring. Each pattern
    takes the distances that have been used least.
    """
    met, followed = [0] * bots, [0] * bots

    def gaps(pattern: Sequence[int]) -> list[int]:
        return [(one - other) % bots for one, other in permutations(pattern, 2)]

    def steps(pattern: Sequence[int]) -> list[int]:
        return [(place - pattern[seat - 1]) % bots for seat, place in enumerate(pattern)]

    def crowding(counts: list[int], used: list[int]) -> int:
        """How much the sum of the squared counts would grow."""
        return sum(2 * counts[each] + used.count(each) for each in used)

    while True:
        start = (0, min(range(1, bots), key=met.__getitem__))[:size] if size > 1 else (0,)
        others = [place for place in range(bots) if place not in start]
        choices = ((*start, *rest) for rest in combinations(others, size - len(start)))
        best = min(choices, key=lambda pattern: crowding(met, gaps(pattern)))
        best = min(((0, *rest) for rest in permutations(best[1:])), key=lambda order: crowding(followed, steps(order)))
        for counts, used in ((met, gaps(best)), (followed, steps(best))):
            for each in used:
                counts[each] += 1
        yield best


def _turned(names: Sequence[str], pattern: tuple[int, ...]) -> Iterator[Table]:
    return (tuple(names[(place + turn) % len(names)] for place in pattern) for turn in range(len(names)))


class Balanced(Schedule):
    """As many tables a round as there are bots."""

    def __init__(self, names: Sequence[str], seats: int) -> None:
        self._names, self.series_size, self.tables = names, seats, len(names)

    def rounds(self) -> Iterator[Iterator[Table]]:
        return (_turned(self._names, pattern) for pattern in patterns(len(self._names), self.series_size))


class Gauntlet(Schedule):
    """Each challenger meets a balanced round of the field. Challengers never meet each other."""

    def __init__(self, challengers: Sequence[str], field: Sequence[str], seats: int) -> None:
        self._challengers, self._field = challengers, field
        self.series_size, self.tables = seats, len(challengers) * len(field)

    def rounds(self) -> Iterator[Iterator[Table]]:
        for number, pattern in enumerate(patterns(len(self._field), self.series_size - 1)):
            yield iter(
                [
                    cyclic_order((challenger, *rivals), number)
                    for rivals in _turned(self._field, pattern)
                    for challenger in self._challengers
                ]
            )
