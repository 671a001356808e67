"""Guesses at the hidden cards. One is likelier if the network would have made the rivals' moves with those cards."""

from math import exp

import numpy as np
from network import MIND, judge, list_options

from arena.engine.cards import PASS
from arena.engine.compiling import Record, blank, copy_into, entry, inner
from arena.engine.guessing import GUESS, MOST_TRIES, arrive, guess, may_follow, seen_in
from arena.engine.luck import new_luck
from arena.engine.play import apply
from arena.engine.state import AUCTION, STATE, TRICKS, VOTE, states_on
from arena.sdk import View

_TRIED_FOR_EACH = 2  # guess that is kept
# A stranger does not play as the network does.
_LAXITY = (5.0, 10.0)  # points, in the tricks and before them, by which a rival's move is often worse than the best
_AT_RANDOM = 0.12  # the share of its moves that say nothing


def likely_deals(networks: Record, view: View, count: int) -> Record:
    """An array of states, in no order. A very likely one may come several times."""
    seed = view.rng.getrandbits(64)
    states = np.zeros(count * _TRIED_FOR_EACH, STATE)
    fits = np.zeros(len(states))
    _guess_all(networks, states_on(view.sheet), seen_in(view), new_luck(seed), states, fits)
    if not fits.any():
        raise ValueError(f"no deal agrees with this view:\n{view}")
    evenly_spaced = (np.arange(count) + 0.5) / count
    kept = np.searchsorted(np.cumsum(fits) / fits.sum(), evenly_spaced)
    return states.take(np.random.default_rng(seed).permutation(kept))


@entry
def _guess_all(networks: Record, sheets: Record, seens: Record, lucks: Record, states: Record, fits: Record) -> None:
    guessed = blank(GUESS)
    mind = blank(MIND)
    found = 0
    for _ in range(MOST_TRIES):
        copy_into(states[found], sheets[0])
        if guess(seens[0], guessed, states[found], lucks[0]):
            fits[found] = _follow_the_history(networks[0], seens[0], guessed, states[found], mind)
            found += fits[found] > 0
        if found == len(states):
            return


@inner
def _follow_the_history(network: Record, seen: Record, guessed: Record, state: Record, mind: Record) -> float:
    """Returns how well the guess fits it, which is 0 if the rules forbid it."""
    fit = 1.0
    for turn in range(seen.turns):
        move = guessed.history[turn]
        if not may_follow(state, move):
            return 0.0
        if state.mover != seen.seat and state.phase != VOTE:
            fit *= _chance_of(network, state, move, mind)
        apply(state, move)
    arrive(seen, state)
    return fit


@inner
def _chance_of(network: Record, state: Record, move: int, mind: Record) -> float:
    """In the auction it asks only whether the seat would bid on, since bots differ most in how far they jump."""
    list_options(state, mind)
    if mind.count == 1:
        return 1.0
    best = mind.worths[judge(network, state, mind)]
    laxity = _LAXITY[0] if state.phase == TRICKS else _LAXITY[1]
    if state.phase == AUCTION:
        gain_of_a_bid = mind.worths[1 : mind.count].max() - mind.worths[0]
        passes = 1 / (1 + exp(gain_of_a_bid / laxity))
        return (1 - _AT_RANDOM) * (passes if move == PASS else 1 - passes) + _AT_RANDOM / 2
    appeal = all_appeal = 0.0
    for index in range(mind.count):
        each = exp((mind.worths[index] - best) / laxity)
        all_appeal += each
        appeal += each if mind.moves[index] == move else 0.0
    return float((1 - _AT_RANDOM) * appeal / all_appeal + _AT_RANDOM / mind.count)
