"""A match that is still to be played."""

from dataclasses import dataclass

from arena.game.match_id import MatchId


@dataclass(frozen=True)
class Fixture:
    number: int  # its place in the schedule, from 0
    id: MatchId
    seats: tuple[str, ...]  # the bots' names
    key: bytes  # gives its cards and its bots' seeds
    attempt: int = 0  # it changes the cards, where those of attempt 0 may have been seen
