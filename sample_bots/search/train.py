"""Teaches `instinct` by self-play, and writes instinct.npz. The bot does not need this file.

At some decisions of each deal, every legal move is played out by the network as it stands. The network then learns how
much better each move did than the others.

Usage: python train.py [MILLIONS_OF_DEALS]. A million takes about seven minutes on one core.
"""

import sys
from pathlib import Path

import instinct
import numpy as np
import solver
from appraisal import least_useful, looks
from instinct import CONTRACT, DECLARER, MOVE_FEATURES, PLAYERS, POSITION_FEATURES, ROWS, TAKEN, WIDTH, Weights
from numba import njit
from rehearsals import play_to_the_end
from solver import DECK_SIZE, PLAYER, Ints

_HAND_SIZE = 7
_BLOCK = 100_000  # deals between two changes of the pace
_PACE = 0.12  # of learning, at first
_EXPLORING = 3.0  # points: the noise in its choices
_LESSONS = 0.6  # the share of the decisions that it learns from
_POINTS = 30.0  # the unit in which it learns


@njit(cache=True)
def _new_deal() -> Ints:
    """The cards after the exchange, with a contract that a fair bidder might have reached and not have given up."""
    while True:
        deck = 1 << np.random.permutation(DECK_SIZE)
        table = np.zeros(instinct.FIELDS, np.int64)
        hopes = np.zeros(PLAYERS)
        for player in range(PLAYERS):
            table[player] = deck[player * _HAND_SIZE : (player + 1) * _HAND_SIZE].sum()
            hopes[player] = looks(table[player]) + np.random.normal(10, 22)
        declarer = int(hopes.argmax())
        table[declarer] |= deck[PLAYERS * _HAND_SIZE :].sum()
        for step in range(1, PLAYERS):
            gift = 1 << least_useful(table[declarer])
            table[declarer] ^= gift
            table[(declarer + step) % PLAYERS] |= gift
        table[PLAYER] = table[DECLARER] = declarer
        table[CONTRACT] = max(100, int(hopes[declarer]) // 10 * 10)
        table[solver.PLAYERS] = PLAYERS
        table[solver.MUST_BEAT] = np.random.random() < 0.75
        table[solver.NO_MARRIAGE] = np.random.random() < 0.25
        if looks(table[declarer]) + np.random.normal(25, 25) > table[CONTRACT]:
            return table


@njit(cache=True)
def _margin(table: Ints, player: int) -> float:
    """At the end of the deal: the player's score less the mean of the others'."""
    scores = table[TAKEN : TAKEN + PLAYERS].astype(np.float64)
    declarer = table[DECLARER]
    scores[declarer] = table[CONTRACT] if scores[declarer] >= table[CONTRACT] else -table[CONTRACT]
    return float(scores[player] - (scores.sum() - scores[player]) / (PLAYERS - 1))


@njit(cache=True, fastmath=True)
def _descend(weights: Weights, squares: Weights, row: int, slope: Weights, pace: float) -> None:
    """RMSProp, with one mean square for each row."""
    square = np.float32(0)
    for unit in range(WIDTH):
        square += slope[unit] * slope[unit]
    squares[row] += (square - squares[row]) * 0.002
    step = np.float32(pace * 0.05 / np.sqrt(squares[row] + 1e-3))
    for unit in range(WIDTH):
        weights[row, unit] -= step * slope[unit]


@njit(cache=True, fastmath=True)
def _learn(table: Ints, moves: Ints, errors: Weights, weights: Weights, squares: Weights, pace: float) -> None:
    rows = np.zeros(POSITION_FEATURES, np.int64)
    of_the_move = np.zeros(MOVE_FEATURES, np.int64)
    hidden, position_slope, move_slope, last_slope = np.zeros((4, WIDTH), np.float32)
    instinct.position_rows(table, rows)
    for row in rows:
        hidden += weights[row]
    for index, error in enumerate(errors):
        instinct.move_rows(table, moves[index], of_the_move)
        for unit in range(WIDTH):
            level = hidden[unit]
            for row in of_the_move:
                level += weights[row, unit]
            move_slope[unit] = error * weights[ROWS - 1, unit] / _POINTS if level > 0 else 0
            last_slope[unit] += error * max(level, 0)
            position_slope[unit] += move_slope[unit]
        for row in of_the_move:
            _descend(weights, squares, row, move_slope, pace)
    for row in rows:
        _descend(weights, squares, row, position_slope, pace)
    _descend(weights, squares, ROWS - 1, last_slope, pace)


@njit(cache=True)
def _play_and_learn(deals: int, weights: Weights, squares: Weights, pace: float, seed: int) -> float:
    """Returns the share of the contracts that were made."""
    np.random.seed(seed)
    moves, worths, rows, hidden = instinct.new_scratch()
    scratch = instinct.new_scratch()
    margins = np.zeros(instinct.MOST_MOVES, np.float32)
    trial = np.zeros(instinct.FIELDS, np.int64)
    made = 0
    for _ in range(deals):
        table = _new_deal()
        while table[table[PLAYER]]:
            count = instinct.judge(table, weights, moves, worths, rows, hidden)
            if count > 1 and np.random.random() < _LESSONS:
                for index in range(count):
                    trial[:] = table
                    instinct.make(trial, moves[index])
                    play_to_the_end(trial, weights, *scratch)
                    margins[index] = _margin(trial, table[PLAYER])
                errors = (worths[:count] - margins[:count]) / np.float32(_POINTS)
                _learn(table, moves, errors - np.float32(errors.mean()), weights, squares, pace)
            noisy = worths[:count] + np.random.gumbel(0, _EXPLORING, count)
            instinct.make(table, moves[noisy.argmax()])
        made += table[TAKEN + table[DECLARER]] >= table[CONTRACT]
    return made / deals


def main(millions: float) -> None:
    rng = np.random.default_rng(0)
    weights = rng.normal(0, 0.05, (ROWS, WIDTH)).astype(np.float32)
    weights[-1] = np.resize([_POINTS / 3, -_POINTS / 3], WIDTH)
    squares = np.ones(ROWS, np.float32)
    blocks = round(millions * 10**6 / _BLOCK)
    for block in range(blocks):
        made = _play_and_learn(_BLOCK, weights, squares, pace=_PACE * (1 - block / blocks), seed=block)
        print(f"{(block + 1) * _BLOCK:,} deals: {made:.1%} of the contracts made", flush=True)
    np.savez_compressed(Path(__file__).with_name("instinct.npz"), weights=weights.astype(np.float16))


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 2)
