"""What a hand, or a card in it, looks worth at a glance. Hands are masks."""

import numpy as np
import solver
from numba import njit
from solver import DECK_SIZE, SUIT_SIZE, Ints, holds

_QUEEN, _KING, _ACE = 2, 3, 5  # places within a suit


@njit(cache=True)
def looks(hand: int) -> int:
    """In points. Each further marriage counts for less."""
    points = 15
    marriages = 0
    for nine in range(DECK_SIZE - SUIT_SIZE, -1, -SUIT_SIZE):
        points += 22 * holds(hand, nine + _ACE)
        if holds(hand, nine + _QUEEN) and holds(hand, nine + _KING):
            marriages += 1
            points += solver.marriage_points(nine) // marriages
    return points


@njit(cache=True)
def looks_of_each(hands: Ints) -> Ints:
    return np.array([looks(hand) for hand in hands], np.int64)


@njit(cache=True)
def usefulness(hand: int, card: int) -> int:
    """To a declarer, who gives away the least useful."""
    rank = card % SUIT_SIZE
    nine = card - rank
    value = int(solver.POINTS[card])
    if holds(hand, nine + _ACE):
        value = 2 * value + 3
    for other in range(nine, nine + SUIT_SIZE):
        if holds(hand, other):
            value += 2
    if holds(hand, nine + _QUEEN) and holds(hand, nine + _KING):
        value += 50 if _QUEEN <= rank <= _KING else 10
    return value


@njit(cache=True)
def least_useful(hand: int) -> int:
    rated = [(usefulness(hand, card), card) for card in range(DECK_SIZE) if holds(hand, card)]
    _, least = min(rated)
    return least
