"""How rivals bid where any bid is allowed, and how the auction then goes on.

A bid there need not mean a good hand: a seat that can bomb for nothing may jump just to keep the others out.
"""

from typing import Any

import numpy as np
from solver import Ints
from standing import bomb_is_free
from worth import Floats

from arena.sdk import Rules, View

PASSES, STEPS, JUMPS = range(3)  # a rival's choices: to pass, to bid one step more, or to bid higher still
# The log odds of a step and of a jump against a pass, for the terms in `chances`. They are a logistic regression on
# about 5,000 three-seat bids by `counter` and by the first release's `search`.
_LOG_ODDS = np.array(
    [
        [0, 0, 0, 0, 0, 0, 0, 0],
        [-3.66, 1.87, 0.69, -0.19, 1.65, -0.54, 0.72, -0.81],
        [-3.86, 1.01, 1.91, 0.05, 3.91, -1.25, -0.07, -1.09],
    ]
)
_JUMP = 30  # points: the usual one
_MOST_RAISES = 3  # by rivals, that are looked ahead to


def any_bid_is_allowed(rules: Rules) -> bool:
    return not (rules.high_bid_needs_marriage or rules.marriages_cap_bids or rules.final_raise) and rules.bombs


def chances(view: View, seat: int, looks: Ints, contract: Any) -> Floats:
    """Of each choice, along a new first axis. `looks` is what its hand looks worth, and broadcasts with `contract`."""
    strength, height = np.broadcast_arrays(looks / 50, (contract - 100) / 50)
    free = np.full(strength.shape, bomb_is_free(view, seat))
    very_strong = np.maximum(0, strength - 1.4)
    terms = [
        np.ones(strength.shape),
        strength,
        very_strong,
        height,
        free,
        free * strength,
        free * height,
        strength * height,
    ]
    odds = np.exp(np.tensordot(_LOG_ODDS, terms, axes=1))
    return np.asarray(odds / odds.sum(axis=0))


class Auction:
    """The rest of the auction, over all guesses at once. A level is an index into the contracts, from the present."""

    def __init__(self, view: View, contracts: Ints, looks: dict[int, Ints], worths: dict[int, Floats]) -> None:
        """`looks` is by seat and guess. `worths` is by declarer, guess and level."""
        self._me = view.seat
        self._order = view.sheet.defenders
        self._worths = worths
        self._top = len(contracts) - 1
        self._jump = _JUMP // view.rules.bid_step
        rivals = [seat for seat in worths if seat != view.seat]
        self._chances = {seat: chances(view, seat, looks[seat][:, None], contracts) for seat in rivals}

    def worth(self, holder: int, levels: Ints, last: int, bidders: frozenset[int]) -> Floats:
        """For each of these levels, if `holder` has bid it and `last` has just moved."""
        guesses = len(self._worths[holder])
        return self._worth(np.full((guesses, len(levels)), 1 / guesses), holder, levels, last, bidders, _MOST_RAISES)

    def _worth(
        self, weights: Floats, holder: int, levels: Ints, last: int, bidders: frozenset[int], raises: int
    ) -> Floats:
        """`weights` is by guess and level: how likely it is, together with all that has led here."""
        if len(bidders) == 1:
            return np.asarray((weights * self._worths[holder][:, levels]).sum(axis=0))
        seat = next(seat for seat in self._order(last) if seat in bidders)

        def passing(weights: Floats) -> Floats:
            return self._worth(weights, holder, levels, seat, bidders - {seat}, raises)

        def raising(weights: Floats, steps: int, raises_left: int) -> Floats:
            return self._worth(weights, seat, np.minimum(levels + steps, self._top), seat, bidders, raises_left)

        if seat == self._me:  # it knows only what the others have done, so it makes one choice for all guesses
            return np.maximum(passing(weights), raising(weights, 1, raises))
        if not raises:
            return passing(weights)
        passes, steps, jumps = weights * self._chances[seat][:, :, levels]
        return passing(passes) + raising(steps, 1, raises - 1) + raising(jumps, self._jump, raises - 1)
