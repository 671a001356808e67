"""Plays each legal move of a view out to the end of its deal, on guessed cards."""

from math import exp

import numpy as np
from numpy.typing import NDArray

from arena.engine.cards import AMOUNT_OF, PASS
from arena.engine.compiling import Record, blank, copy_into, entry, inner
from arena.engine.guessing import GUESS, MOST_TRIES, arrive, guess, may_follow, seen_in
from arena.engine.luck import below, fraction, new_luck
from arena.engine.play import MOVE_LIST, apply, list_moves
from arena.engine.policy import bidding_limit, sound_move
from arena.engine.state import AUCTION, OVER, STATE, states_on
from arena.game.view import View

POLICIES = ("sound", "random")
_SPREAD = 12.0  # points: how far real players' bids stray from the sound policy's
_LEAST_FIT = 0.05  # of one bid, since anybody may bid anything


def playouts(view: View, samples: int, *, policy: str, weighted: bool, seed: int | None) -> NDArray[np.int64]:
    if policy not in POLICIES:
        raise ValueError(f"policy must be {' or '.join(map(repr, POLICIES))}, not {policy!r}")
    if samples < 1:
        raise ValueError(f"give at least one sample, not {samples}")
    moves = np.array([move.number for move in view.legal])
    scores = np.zeros((len(moves), samples, view.seats), np.int64)
    luck = new_luck(view.rng.getrandbits(64) if seed is None else seed)
    if not _play_each_out(states_on(view.sheet), seen_in(view), moves, policy == "random", weighted, luck, scores):
        raise ValueError(f"no deal agrees with this view:\n{view}")
    return scores


@entry
def _play_each_out(
    states: Record, seens: Record, moves: Record, at_random: bool, weighted: bool, lucks: Record, scores: Record
) -> bool:
    position = states[0]
    trial = blank(STATE)
    guessed = blank(GUESS)
    listed = blank(MOVE_LIST)
    for sample in range(scores.shape[1]):
        tries = 0
        while not _reach(seens[0], guessed, position, weighted, lucks[0]):
            tries += 1
            if tries > MOST_TRIES:
                return False
        for index in range(len(moves)):
            copy_into(trial, position)
            apply(trial, moves[index])
            while trial.phase != OVER:
                apply(trial, random_move(trial, listed, lucks[0]) if at_random else sound_move(trial))
            for seat in range(trial.seats):
                scores[index, sample, seat] = trial.scores[seat]
    return True


@inner
def random_move(state: Record, listed: Record, luck: Record) -> int:
    list_moves(state, listed)
    return int(listed.moves[below(luck, listed.count)])


@inner
def _reach(seen: Record, guessed: Record, state: Record, weighted: bool, luck: Record) -> bool:
    """Tries one guess. If `weighted`, it is kept only with the chance that each rival would have bid as it did."""
    if not guess(seen, guessed, state, luck):
        return False
    fit = 1.0
    for turn in range(seen.turns):
        move = guessed.history[turn]
        if not may_follow(state, move):
            return False
        if weighted and state.phase == AUCTION and state.mover != seen.seat:
            fit *= _fit_of(state, move)
        apply(state, move)
    arrive(seen, state)
    return not weighted or fraction(luck) < max(fit, _LEAST_FIT**2)


@inner
def _fit_of(state: Record, bid: int) -> float:
    amount = state.contract + state.bid_step if bid == PASS else AMOUNT_OF[bid]
    would_bid = 1 / (1 + exp((amount - bidding_limit(state)) / _SPREAD))
    return max(1 - would_bid if bid == PASS else would_bid, _LEAST_FIT)
