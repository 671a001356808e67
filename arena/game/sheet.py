"""The score sheet as a deal begins, and how a deal's end is written on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from arena.game.rules import Rules


@cache
def _active(seats: int, dealer: int) -> tuple[int, ...]:
    return tuple((dealer + step) % seats for step in range(1, min(seats, 3) + 1))


@dataclass(frozen=True, eq=False)
class Sheet:
    """All that one deal inherits from the match. It is public."""

    rules: Rules
    deal: int  # counts from 1, redeals included
    dealer: int
    totals: tuple[int, ...]
    bombs: tuple[int, ...]  # bombs used, by seat

    @property
    def active(self) -> tuple[int, ...]:
        """The seats that hold cards, clockwise from the dealer's left."""
        return _active(len(self.totals), self.dealer)

    def defenders(self, declarer: int) -> tuple[int, ...]:
        """Clockwise from the declarer."""
        at = self.active.index(declarer)
        return self.active[at + 1 :] + self.active[:at]

    def played_scores(self, declarer: int, contract: int, points: Sequence[int]) -> tuple[int, ...]:
        step = self.rules.round_to
        scores = [(2 * taken + step) // (2 * step) * step for taken in points]
        scores[declarer] = contract if points[declarer] >= contract else -contract
        return tuple(scores)

    def bomb_scores(self, declarer: int) -> tuple[int, ...]:
        seats = len(self.totals)
        payment = 0 if not self.bombs[declarer] else 40 if seats == 4 else 60
        return tuple(0 if seat == declarer else payment for seat in range(seats))


def places_of(totals: Sequence[int], winner: int | None = None) -> tuple[int, ...]:
    """Highest first, equal totals sharing a place; `winner` comes first whatever its total."""
    standing = [(seat == winner, total) for seat, total in enumerate(totals)]
    return tuple(1 + sum(other > own for other in standing) for own in standing)
