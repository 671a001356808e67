"""Plays guessed deals out by `instinct`, at a table of three players. Each gives the players' final points."""

from pathlib import Path

import instinct
import numpy as np
import solver
from appraisal import least_useful
from instinct import CONTRACT, DECLARER, PLAYERS, TAKEN, Weights
from numba import njit
from solver import DECK_SIZE, Ints, holds

with np.load(Path(__file__).with_name("instinct.npz")) as _file:
    WEIGHTS: Weights = _file["weights"].astype(np.float32)

_HOPELESS_BY = 25  # points
_WHOLE_DECK = (1 << DECK_SIZE) - 1


@njit(cache=True)
def after_each_move(tables: Ints, moves: Ints, weights: Weights) -> Ints:
    """By table, move and player."""
    points = np.zeros((len(tables), len(moves), PLAYERS), np.int64)
    scratch = instinct.new_scratch()
    trial = np.zeros(instinct.FIELDS, np.int64)
    for index, table in enumerate(tables):
        if index and (table[:PLAYERS] == tables[index - 1, :PLAYERS]).all():
            points[index] = points[index - 1]
            continue
        for choice, move in enumerate(moves):
            trial[:] = table
            instinct.make(trial, move)
            instinct.play_to_the_end(trial, weights, *scratch)
            points[index, choice] = trial[TAKEN : TAKEN + PLAYERS]
    return points


@njit(cache=True)
def after_each_exchange(tables: Ints, gifts: Ints, weights: Weights) -> Ints:
    """By table, plan and player. `gifts` has, for each plan, the cards that each player is given."""
    points = np.zeros((len(tables), len(gifts), PLAYERS), np.int64)
    scratch = instinct.new_scratch()
    trial = np.zeros(instinct.FIELDS, np.int64)
    for index, table in enumerate(tables):
        for plan, given in enumerate(gifts):
            trial[:] = table
            trial[:PLAYERS] |= given
            trial[trial[DECLARER]] ^= given.sum()
            instinct.play_to_the_end(trial, weights, *scratch)
            points[index, plan] = trial[TAKEN : TAKEN + PLAYERS]
    return points


@njit(cache=True)
def after_the_auction(
    tables: Ints, declarer: int, aims: Ints, least: int, splits: int, weights: Weights, seed: int
) -> Ints:
    """By table, split and player: first as the cards lie, and then with the defenders' cards dealt anew.

    `least` is the lowest contract that is possible. Hands that fall far short of it twice are not tried further.
    """
    np.random.seed(seed)
    points = np.zeros((len(tables), 1 + splits, PLAYERS), np.int64)
    scratch = instinct.new_scratch()
    trial = np.zeros(instinct.FIELDS, np.int64)
    gifts = np.zeros(PLAYERS, np.int64)  # by steps clockwise from the declarer
    for index in range(len(tables)):
        table = tables[index].copy()
        table[declarer] |= _WHOLE_DECK & ~(table[0] | table[1] | table[2])
        table[solver.PLAYER] = table[DECLARER] = declarer
        table[CONTRACT] = aims[index]
        unseen = np.array([1 << card for card in range(DECK_SIZE) if not holds(table[declarer], card)])
        for step in range(1, PLAYERS):
            gifts[step] = 1 << least_useful(table[declarer])
            table[declarer] ^= gifts[step]
            table[(declarer + step) % PLAYERS] |= gifts[step]
        for split in range(1 + splits):
            trial[:] = table
            instinct.play_to_the_end(trial, weights, *scratch)
            points[index, split] = trial[TAKEN : TAKEN + PLAYERS]
            if split == 1 and points[index, :2, declarer].max() < least - _HOPELESS_BY:
                points[index, 2:] = points[index, 1]
                break
            np.random.shuffle(unseen)
            for step in range(1, PLAYERS):
                table[(declarer + step) % PLAYERS] = gifts[step] | unseen[step - 1 :: PLAYERS - 1].sum()
    return points
