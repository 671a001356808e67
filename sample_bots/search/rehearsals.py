"""Plays guessed deals out by `instinct` and `routine`, with three players. Each gives the players' final points."""

from pathlib import Path

import instinct
import numpy as np
import routine
import solver
from appraisal import least_useful
from instinct import BY_ROUTINE, CONTRACT, DECLARER, PLAYERS, TAKEN, Weights
from numba import njit
from solver import DECK_SIZE, Ints, holds, married_queens

with np.load(Path(__file__).with_name("instinct.npz")) as _file:
    WEIGHTS: Weights = _file["weights"].astype(np.float32)

_HOPELESS_BY = 25  # points
_MOST_SHUFFLES = 12
_WHOLE_DECK = (1 << DECK_SIZE) - 1


@njit(cache=True)
def play_to_the_end(table: Ints, weights: Weights, moves: Ints, worths: Weights, rows: Ints, hidden: Weights) -> None:
    while table[table[solver.PLAYER]]:
        if table[BY_ROUTINE + table[solver.PLAYER]]:
            move = routine.move(table)
        else:
            move = instinct.best_move(table, weights, moves, worths, rows, hidden)
        instinct.make(table, move)


@njit(cache=True)
def after_each_move(tables: Ints, moves: Ints, weights: Weights) -> Ints:
    """By table, move and player."""
    points = np.zeros((len(tables), len(moves), PLAYERS), np.int64)
    scratch = instinct.new_scratch()
    trial = np.zeros(instinct.FIELDS, np.int64)
    for index, table in enumerate(tables):
        if index and (table == tables[index - 1]).all():
            points[index] = points[index - 1]
            continue
        for choice, move in enumerate(moves):
            trial[:] = table
            instinct.make(trial, move)
            play_to_the_end(trial, weights, *scratch)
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
            play_to_the_end(trial, weights, *scratch)
            points[index, plan] = trial[TAKEN : TAKEN + PLAYERS]
    return points


@njit(cache=True)
def after_the_auction(
    tables: Ints, declarer: int, aims: Ints, least: int, shortfall: int, splits: int, weights: Weights, seed: int
) -> Ints:
    """By table, split and player: first as the cards lie, and then with the defenders' cards dealt anew.

    `least` is the lowest contract that is possible. Hands that fall far short of it twice are not tried further.
    Of another seat's later splits, `auction.outcome` reads only whether it would bomb. So a routine declarer is not
    played again: there it is given the highest contract that it would play, which is its count plus `shortfall`.
    """
    np.random.seed(seed)
    points = np.zeros((len(tables), 1 + splits, PLAYERS), np.int64)
    scratch = instinct.new_scratch()
    trial = np.zeros(instinct.FIELDS, np.int64)
    for index in range(len(tables)):
        table = tables[index].copy()
        table[declarer] |= _WHOLE_DECK & ~(table[0] | table[1] | table[2])
        table[solver.PLAYER] = table[DECLARER] = declarer
        table[CONTRACT] = aims[index]
        bombs_above = routine.count(table[declarer], not table[solver.NO_MARRIAGE]) + shortfall
        unseen = np.array([1 << card for card in range(DECK_SIZE) if not holds(table[declarer], card)])
        gifts = _give(table)
        for split in range(1 + splits):
            trial[:] = table
            play_to_the_end(trial, weights, *scratch)
            points[index, split] = trial[TAKEN : TAKEN + PLAYERS]
            if table[BY_ROUTINE + declarer]:
                points[index, 1:, declarer] = bombs_above
                break
            if split == 1 and points[index, :2, declarer].max() < least - _HOPELESS_BY:
                points[index, 2:] = points[index, 1]
                break
            _deal_the_defence_anew(table, unseen, gifts)
    return points


@njit(cache=True)
def _give(table: Ints) -> Ints:
    """Makes the exchange. Returns the gifts as masks, by steps clockwise from the declarer."""
    declarer = table[DECLARER]
    gifts = np.zeros(PLAYERS, np.int64)
    for step in range(1, PLAYERS):
        hand = table[declarer]
        card = routine.gift(hand) if table[BY_ROUTINE + declarer] else least_useful(hand)
        gifts[step] = 1 << card
        table[declarer] ^= gifts[step]
        table[(declarer + step) % PLAYERS] |= gifts[step]
    return gifts


@njit(cache=True)
def _hold_a_marriage(hand: int, other_hand: int) -> bool:
    return married_queens(hand) != 0 or married_queens(other_hand) != 0


@njit(cache=True)
def _deal_the_defence_anew(table: Ints, unseen: Ints, gifts: Ints) -> None:
    """The auction mostly shows whether the defenders hold a marriage, so that stays as it was, if a few tries allow."""
    left = (table[DECLARER] + 1) % PLAYERS
    right = (table[DECLARER] + 2) % PLAYERS
    were_married = _hold_a_marriage(table[left], table[right])
    for _ in range(_MOST_SHUFFLES):
        np.random.shuffle(unseen)
        table[left] = gifts[1] | unseen[0::2].sum()
        table[right] = gifts[2] | unseen[1::2].sum()
        if _hold_a_marriage(table[left], table[right]) == were_married:
            return
