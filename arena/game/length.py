"""How many decisions a match asks of a bot."""

from functools import cache

from arena.game.match import Match
from arena.game.rules import Rules
from arena.game.stand_in import plain_move

_MATCHES = 4  # enough for an estimate within a fifth


@cache
def decisions_in_a_match(rules: Rules, seats: int) -> float:
    """For each seat, among plain players. Forced moves are left out, since no bot thinks about those."""
    decisions = 0
    for number in range(_MATCHES):
        match = Match.from_key(rules, seats, key=bytes([number]))
        while match.waiting:
            seat = match.waiting[0]
            decisions += len(match.legal(seat)) > 1
            match.apply(seat, plain_move(match.view(seat)))
    return decisions / (_MATCHES * seats)
