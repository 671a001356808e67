"""How rivals bid where any bid is allowed, and how the auction then goes on.

A bid there need not mean a good hand: a seat that can bomb for nothing may jump just to keep the others out.
"""

from typing import Any

import numpy as np
import routine
from appraisal import looks_of_each
from instinct import BY_ROUTINE
from solver import Ints
from standing import bomb_is_free
from worth import Floats

from arena.sdk import Rules, View

PASSES, STEPS, JUMPS = range(3)  # a rival's choices: to pass, to bid one step more, or to bid higher still
# The log odds of a step and of a jump against a pass, for the terms in `chances`. They are a logistic regression on
# about 4,000 three-seat bids and passes by a plainer search bot.
_LOG_ODDS = np.array(
    [
        [0, 0, 0, 0, 0, 0, 0, 0],
        [-3.57, 1.63, 0.59, 1.13, 2.98, -0.33, -1.37, -0.92],
        [-2.58, 0.35, 2.38, 1.11, 3.89, -0.4, -2.04, -1.38],
    ]
)
_HIGHEST_FITTED = 200  # contract; there were too few bids above it to tell
_JUMP = 30  # points: the usual one
_LEAST_CHANCE = 0.01  # of a way that the auction may go, for it to be followed further


def any_bid_is_allowed(rules: Rules) -> bool:
    return not (rules.high_bid_needs_marriage or rules.marriages_cap_bids or rules.final_raise) and rules.bombs


def chances(view: View, seat: int, looks: Ints, contract: Any) -> Floats:
    """Of each choice by a seat that does not go by routine, along a new first axis.

    `looks` is what its hand looks worth, and broadcasts with `contract`.
    """
    known_contract = np.minimum(contract, _HIGHEST_FITTED)
    strength, height = np.broadcast_arrays(looks / 50, (known_contract - 100) / 50)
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


def _chances_by_guess(view: View, seat: int, tables: Ints, contracts: Ints) -> Floats:
    """By choice, guess and contract."""
    player = view.active.index(seat)
    hands = np.ascontiguousarray(tables[:, player])
    by_routine = tables[:, BY_ROUTINE + player] != 0
    found = np.zeros((len(_LOG_ODDS), len(tables), len(contracts)))
    found[:, ~by_routine] = chances(view, seat, looks_of_each(hands[~by_routine])[:, None], contracts)
    limits = routine.count_of_each(hands[by_routine], view.rules.first_lead_marriage) + routine.BID_ABOVE_COUNT
    steps = contracts + view.rules.bid_step <= limits[:, None]
    found[STEPS, by_routine] = steps
    found[PASSES, by_routine] = ~steps
    found[:, :, -1] = 0  # nobody bids above the last contract, so the look ahead ends there
    found[PASSES, :, -1] = 1
    return found


class Auction:
    """The rest of the auction, over all guesses at once. A level is an index into the contracts, from the present."""

    def __init__(self, view: View, contracts: Ints, tables: Ints, worths: dict[int, Floats]) -> None:
        """`tables` are the guesses. `worths` is by declarer, guess and level."""
        self._me = view.seat
        self._order = view.sheet.defenders
        self._worths = worths
        self._top = len(contracts) - 1
        self._jump = _JUMP // view.rules.bid_step
        rivals = [seat for seat in worths if seat != view.seat]
        self._chances = {seat: _chances_by_guess(view, seat, tables, contracts) for seat in rivals}

    def worth(self, holder: int, levels: Ints, last: int, bidders: frozenset[int]) -> Floats:
        """For each of these levels, if `holder` has bid it and `last` has just moved."""
        guesses = len(self._worths[holder])
        return self._worth(np.full((guesses, len(levels)), 1 / guesses), holder, levels, last, bidders)

    def _worth(self, weights: Floats, holder: int, levels: Ints, last: int, bidders: frozenset[int]) -> Floats:
        """`weights` is by guess and level: how likely it is, together with all that has led here."""
        if len(bidders) == 1:
            return np.asarray((weights * self._worths[holder][:, levels]).sum(axis=0))
        seat = next(seat for seat in self._order(last) if seat in bidders)

        def passing(weights: Floats) -> Floats:
            return self._worth(weights, holder, levels, seat, bidders - {seat})

        def raising(weights: Floats, steps: int) -> Floats:
            return self._worth(weights, seat, np.minimum(levels + steps, self._top), seat, bidders)

        if seat == self._me:  # it knows only what the others have done, so it makes one choice for all guesses
            return np.maximum(passing(weights), raising(weights, 1))
        passes, steps, jumps = weights * self._chances[seat][:, :, levels]
        after_raises = np.zeros(len(levels))
        for raises, size in ((steps, 1), (jumps, self._jump)):
            if raises.sum(axis=0).max() >= _LEAST_CHANCE:
                after_raises += raising(raises, size)
            else:
                passes = passes + raises
        return np.asarray(passing(passes) + after_raises)
