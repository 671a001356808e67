"""Playing a record through the rules again."""

from collections.abc import Iterator, Sequence

from arena.game.match import Match
from arena.game.moves import Turn
from arena.game.record import MatchRecord


class Replay:
    """Steps `match` through a record that has at least one deal."""

    def __init__(self, record: MatchRecord, keys: Sequence[int] | None = None) -> None:
        self.record = record
        dealt = ((deal.hands, deal.talon) for deal in record.deals)
        keys = keys or [0] * len(record.seats)
        self.match = Match(record.rules, dealing=lambda _number, _redeals: next(dealt), keys=keys)

    def __iter__(self) -> Iterator[Turn]:
        """Yields each turn just before it is made. A forfeit is left to the caller."""
        for deal in self.record.deals:
            for turn in deal.turns[1:]:  # the opening bid makes itself
                yield turn
                self.match.apply(turn.seat, turn.move)
