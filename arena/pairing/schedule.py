"""Who meets whom, in which seats and on which cards. Stored tournaments depend on this order, these ids and keys."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count, islice, permutations
from math import comb

from arena.game.fixture import Fixture
from arena.game.match_id import MatchId
from arena.game.shuffle import derive, match_key

Table = tuple[str, ...]  # bots' names, clockwise


@dataclass(frozen=True, slots=True)
class Pairing:
    """One match of the schedule, before it has cards."""

    number: int  # its place in the schedule, from 0
    id: MatchId
    seats: Table

    def fixture(self, seed: str, *, fresh: bool, attempt: int = 0) -> Fixture:
        key = match_key(seed, self.id, fresh, attempt)
        return Fixture(number=self.number, id=self.id, seats=self.seats, key=key, attempt=attempt)


Series = Sequence[Pairing]  # one table's matches in one round


def rotations(table: Table) -> tuple[Table, ...]:
    """Each bot takes each seat once; who sits after whom stays."""
    return tuple(table[-step:] + table[:-step] for step in range(len(table)))


def cyclic_order(table: Table, step: int) -> Table:
    """Steps through the orders that rotation cannot reach: six at four seats, two at three."""
    first, *others = table
    orders = list(permutations(others))
    return (first, *orders[step % len(orders)])


class Schedule(ABC):
    """An endless, lazy sequence of rounds."""

    tables: int  # in a round
    series_size: int  # matches

    @abstractmethod
    def rounds(self) -> Iterator[Iterable[Table]]: ...

    def seatings(self, table: Table) -> tuple[Table, ...]:
        """Who sits where in each match of the table's series."""
        return rotations(table)

    def matches(self, rounds: int) -> int:
        return rounds * self.tables * self.series_size

    def series(self, rounds: int) -> Iterator[Series]:
        numbers = count()
        for round_number, tables in enumerate(islice(self.rounds(), rounds), 1):
            for table_number, table in enumerate(tables, 1):
                yield [
                    Pairing(next(numbers), MatchId(round_number, table_number, rotation), seats)
                    for rotation, seats in enumerate(self.seatings(table), 1)
                ]

    def pairings(self, rounds: int) -> Iterator[Pairing]:
        for series in self.series(rounds):
            yield from series


class RoundRobin(Schedule):
    """Every combination of bots, once a round."""

    def __init__(self, names: Sequence[str], seats: int) -> None:
        self._names = names
        self.series_size = seats
        self.tables = comb(len(names), seats)

    def rounds(self) -> Iterator[Iterable[Table]]:
        return map(self._round, count())

    def _round(self, number: int) -> Iterator[Table]:
        # Tables start at different orders, so that a tournament of few rounds is not all of one order.
        for step, table in enumerate(combinations(self._names, self.series_size), number):
            yield cyclic_order(table, step)


class Duel(Schedule):
    """One series a round. Its rivals and their order are drawn by a hash, so that series are alike and independent."""

    tables = 1

    def __init__(self, versions: Sequence[str], rivals: Sequence[str], seats: int) -> None:
        """Each of the `versions` plays every rotation against the same rivals."""
        self._versions = versions
        self._rivals = rivals
        self._seats = seats
        self.series_size = seats * len(versions)

    def rounds(self) -> Iterator[Iterable[Table]]:
        for number in count():
            lots = {name: derive(b"duel", number, index) for index, name in enumerate(self._rivals)}
            drawn = sorted(self._rivals, key=lots.__getitem__)
            yield [tuple(drawn[: self._seats - 1])]

    def seatings(self, table: Table) -> tuple[Table, ...]:
        return tuple(seats for version in self._versions for seats in rotations((version, *table)))
