"""How a player goes by rules of thumb, as `counter` and many a first bot do. It is for three players.

It counts its hand, bids a step at a time up to that count, cashes its sure winners and else plays its cheapest card.
A rival that plays so can be foreseen far better than by `instinct`.
"""

import numpy as np
import solver
from instinct import LACKS, PLAYERS, legal_cards
from numba import njit
from solver import (
    BEST_CARD,
    DECK_SIZE,
    LED,
    MARRY,
    NO_MARRIAGE,
    ON_TABLE,
    PLAYER,
    POINTS,
    SUIT_SIZE,
    TRUMPS,
    WHOLE_SUIT,
    Ints,
    beaters,
    holds,
    married_queens,
    suit_of,
)

LAPSE = 0.01  # the chance of a move that routine would not have made

# All in points.
BID_ABOVE_COUNT = 25  # at most: what it hopes of the talon
FREE_BOMB_SHORTFALL = 15  # it bombs a contract that is further above its count than this
PAID_BOMB_SHORTFALL = 25
_LUCK = 5
_ADDED_TO_A_WINNER = 7  # by the others' cards
_EXTRA_TRUMP = 10  # for each card beside a marriage
_TRUMPS_FIRST = 100  # more than any card is worth

_NONE = -1
_ACES = 0b100000_100000_100000_100000
_QUEEN = 2  # its place within a suit


def _run_from_the_ace(suit_cards: int) -> int:
    points = 0
    for rank in reversed(range(SUIT_SIZE)):
        if not suit_cards >> rank & 1:
            break
        points += int(POINTS[rank]) + _ADDED_TO_A_WINNER
    return points


# By the cards held in one suit.
_RUN = np.array([_run_from_the_ace(cards) for cards in range(WHOLE_SUIT + 1)])
_LENGTH = np.array([cards.bit_count() for cards in range(WHOLE_SUIT + 1)])


@njit(cache=True)
def count(hand: int, first_lead_marriage: bool) -> int:
    """The points that it expects of the hand as declarer. Each further marriage counts for less."""
    points = _LUCK
    marriages = 0
    gets_to_marry = first_lead_marriage or hand & _ACES != 0
    queens = married_queens(hand) if gets_to_marry else 0
    for nine in range(DECK_SIZE - SUIT_SIZE, -1, -SUIT_SIZE):
        cards = hand >> nine & WHOLE_SUIT
        points += _RUN[cards]
        if holds(queens, nine + _QUEEN):
            marriages += 1
            points += solver.marriage_points(nine) // marriages + _EXTRA_TRUMP * (_LENGTH[cards] - 2)
    return points


@njit(cache=True)
def count_of_each(hands: Ints, first_lead_marriage: bool) -> Ints:
    return np.array([count(hand, first_lead_marriage) for hand in hands], np.int64)


@njit(cache=True)
def _cheapest(cards: int, precious: int, price: int, pairs: int, price_of_a_pair: int) -> int:
    """A card costs its points, and more if it is among the `precious` or the `pairs`."""
    cheapest = _NONE
    least_loss = 0
    for card in range(DECK_SIZE):
        if holds(cards, card):
            loss = POINTS[card] + price * holds(precious, card) + price_of_a_pair * holds(pairs, card)
            if cheapest == _NONE or loss < least_loss:
                cheapest = card
                least_loss = loss
    return cheapest


@njit(cache=True)
def _pairs(hand: int) -> int:
    return married_queens(hand) * 3  # each queen, and the king above it


@njit(cache=True)
def gift(hand: int) -> int:
    future_trumps = (married_queens(hand) >> _QUEEN) * WHOLE_SUIT
    return _cheapest(hand, precious=future_trumps, price=12, pairs=_pairs(hand), price_of_a_pair=40)


@njit(cache=True)
def _is_safe_from(table: Ints, steps: int, card: int, led: int) -> bool:
    """From the player so many steps on: a higher card is feared, and a trump only if it cannot follow."""
    others = (table[0] | table[1] | table[2]) ^ table[table[PLAYER]]
    possible = others & ~table[LACKS + (table[PLAYER] + steps) % PLAYERS]
    answers = (possible & led) or (possible & table[TRUMPS])
    return not answers & beaters(card, table[TRUMPS])


@njit(cache=True)
def _play_cheapest(table: Ints, cards: int) -> int:
    return _cheapest(cards, precious=table[TRUMPS], price=8, pairs=_pairs(table[table[PLAYER]]), price_of_a_pair=20)


@njit(cache=True)
def _lead(table: Ints) -> int:
    hand = table[table[PLAYER]]
    free_cards = hand & ~_pairs(hand)
    best = _NONE
    best_merit = _NONE
    for card in range(DECK_SIZE):
        if not holds(free_cards, card):
            continue
        if _is_safe_from(table, 1, card, suit_of(card)) and _is_safe_from(table, 2, card, suit_of(card)):
            merit = POINTS[card] + _TRUMPS_FIRST * holds(table[TRUMPS], card)
            if merit > best_merit:
                best = card
                best_merit = merit
    if best != _NONE:
        return best
    if not table[NO_MARRIAGE]:
        for queen in range(DECK_SIZE - SUIT_SIZE + _QUEEN, 0, -SUIT_SIZE):
            if holds(married_queens(hand), queen):
                return queen | MARRY
    return _play_cheapest(table, hand)


@njit(cache=True)
def _follow(table: Ints) -> int:
    legal = legal_cards(table)
    winners = legal & beaters(table[BEST_CARD], table[TRUMPS])
    if table[ON_TABLE] < PLAYERS - 1:
        for card in range(DECK_SIZE):
            if holds(winners, card) and not _is_safe_from(table, 1, card, table[LED]):
                winners ^= 1 << card
    return _play_cheapest(table, winners or legal)


@njit(cache=True)
def move(table: Ints) -> int:
    return _follow(table) if table[ON_TABLE] else _lead(table)
