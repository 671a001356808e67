"""Who meets whom, in which seats and on which cards. Stored tournaments depend on this order, these ids and keys."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count, permutations
from math import comb

from arena.game.fixture import Fixture
from arena.game.match_id import MatchId
from arena.game.shuffle import derive, match_key

Table = tuple[str, ...]  # bots' names, clockwise


@dataclass(frozen=True)
class Series:
    round: int  # from 1
    id: str
    first: int  # the number of its first match
    lineups: tuple[Table, ...]  # one for each match

    def fixture(self, lineup: int, seed: str, fresh: bool, attempt: int = 0) -> Fixture:
        match_id = MatchId.parse(f"{self.id}m{lineup + 1}")
        key = match_key(seed, match_id, fresh, attempt)
        return Fixture(self.first + lineup, match_id, self.lineups[lineup], key, attempt)


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def rotations(table: Table) -> tuple[Table, ...]:
    """Each bot takes each seat once; who sits after whom stays."""
    return tuple(table[-step:] + table[:-step] for step in range(len(table)))


def cyclic_order(table: Table, step: int) -> Table:
    """Steps through the orders that rotation cannot reach: six at four seats, two at three."""
    orders = list(permutations(table[1:]))
    return (table[0], *orders[step % len(orders)])


class Schedule(ABC):
    """An endless, lazy sequence of rounds."""

    tables: int  # in a round
    series_size: int

    @abstractmethod
    def rounds(self) -> Iterator[Iterator[Table]]: ...

    def lineups(self, table: Table) -> tuple[Table, ...]:
        return rotations(table)

    def matches(self, rounds: int) -> int:
        return rounds * self.tables * self.series_size

    def series(self, rounds: int) -> Iterator[Series]:
        firsts = count(0, self.series_size)
        for number, tables in zip(range(1, rounds + 1), self.rounds(), strict=False):
            for index, table in enumerate(tables, 1):
                yield Series(number, f"r{number}t{index}", next(firsts), self.lineups(table))


class RoundRobin(Schedule):
    """Every combination of bots, once a round."""

    def __init__(self, names: Sequence[str], seats: int) -> None:
        self._names, self.series_size, self.tables = names, seats, comb(len(names), seats)

    def rounds(self) -> Iterator[Iterator[Table]]:
        return map(self._round, count())

    def _round(self, number: int) -> Iterator[Table]:
        # Tables start at different orders, so that a tournament of few rounds is not all of one order.
        for step, table in enumerate(combinations(self._names, self.series_size), number):
            yield cyclic_order(table, step)


class Duel(Schedule):
    """One series a round. Its rivals and their order are drawn by a hash, so that series are alike and independent."""

    tables = 1

    def __init__(self, names: Sequence[str], seats: int, against: bool) -> None:
        """`names` are NEW and OLD's copies, or with `against`, NEW, OLD and the field."""
        self._versions, self._rivals, self._seats = names[: 1 + against], names[1 + against :], seats
        self.series_size = seats * len(self._versions)

    def rounds(self) -> Iterator[Iterator[Table]]:
        for number in count():
            drawn = sorted((derive(b"duel", number, index), name) for index, name in enumerate(self._rivals))
            yield iter([tuple(name for _, name in drawn[: self._seats - 1])])

    def lineups(self, table: Table) -> tuple[Table, ...]:
        return tuple(lineup for version in self._versions for lineup in rotations((version, *table)))
