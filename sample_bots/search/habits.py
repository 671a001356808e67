"""Which rivals go by `routine`. Each finished deal of the match is evidence."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from guesses import chances_of_plays, first_tables, plays_of
from instinct import BY_ROUTINE, PLAYERS
from rehearsals import WEIGHTS
from solver import DECK_SIZE, MARRY
from worth import Floats

from arena.sdk import Kind, View

_HIGHEST_ODDS = 100  # either way, since a rival may change its ways
_NOBODY = -1


class Habits:
    def __init__(self) -> None:
        self._odds: defaultdict[int, float] = defaultdict(lambda: 1.0)  # by seat: of routine against instinct

    def chances(self, view: View) -> Floats:
        """By player: that it goes by routine."""
        ruled_out = {view.seat, *_jumpers(view)}
        odds = np.array([0 if seat in ruled_out else self._odds[seat] for seat in view.active], float)
        return odds / (1 + odds)

    def learn(self, view: View) -> None:
        """From the last view of a deal. Only one that was played to its end shows every hand."""
        if len(view.active) != PLAYERS:
            return
        plays = plays_of(view)
        if len(plays) == DECK_SIZE:
            for seat, ratio in zip(view.active, _routine_against_instinct(view, plays), strict=True):
                self._weigh(seat, ratio)
        for seat in _jumpers(view):
            self._weigh(seat, ratio=0)

    def _weigh(self, seat: int, ratio: float) -> None:
        self._odds[seat] = float(np.clip(self._odds[seat] * ratio, 1 / _HIGHEST_ODDS, _HIGHEST_ODDS))


def _routine_against_instinct(view: View, plays: list[tuple[int, int]]) -> Floats:
    """By player: how many times as likely its cards were by routine."""
    hands = np.zeros(PLAYERS, np.int64)
    for player, move in plays:
        hands[player] |= 1 << move % MARRY
    tables = first_tables(view, np.array([hands, hands]))
    tables[0, BY_ROUTINE:] = True
    moves = np.array([move for _, move in plays])
    by_routine, by_instinct = chances_of_plays(tables, moves, _NOBODY, WEIGHTS)
    return np.asarray(by_routine / by_instinct)


def _jumpers(view: View) -> set[int]:
    """The seats that have bid more than a step at once, which is no part of routine."""
    bids = [(seat, move.amount) for seat, move in view.history if move.kind is Kind.BID]
    return {seat for (_, last), (seat, amount) in pairwise(bids) if amount > last + view.rules.bid_step}
