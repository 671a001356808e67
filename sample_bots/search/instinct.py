"""A small network that chooses a card at a glance, knowing only what its seat may know. `train.py` taught it.

The bot uses it in two ways: to play out a sampled deal as real players might, and to judge how likely the others' plays
were if the cards lie as sampled. It is for tables at which three players hold cards.

A table is a row of numbers: a solver's position, and then the fields below. Each feature has a few possible values, and
each value has a row of weights. The rows of a position and of a move are added up, cut off at zero, and summed with the
last row's weights. That gives the move's worth in points, beside that of the other moves.
"""

import numpy as np
import solver
from numba import njit
from numpy.typing import NDArray
from solver import (
    BEST_CARD,
    BEST_PLAYER,
    DECK_SIZE,
    LED,
    MARRY,
    MUST_BEAT,
    NO_MARRIAGE,
    ON_TABLE,
    PLAYER,
    POINTS,
    SUIT_SIZE,
    TRICK_POINTS,
    TRUMPS,
    WHOLE_SUIT,
    Ints,
    beaters,
    holds,
    married_queens,
    suit_of,
)

Weights = NDArray[np.float32]

PLAYERS = 3
DECLARER = solver.FIELDS
CONTRACT = DECLARER + 1
TAKEN = CONTRACT + 1  # and the next two: each player's points so far
LACKS = TAKEN + PLAYERS  # likewise: the cards that each player has shown that it lacks
BY_ROUTINE = LACKS + PLAYERS  # likewise: set for a player that goes by `routine`
FIELDS = BY_ROUTINE + PLAYERS

WIDTH = 48  # of the hidden layer
MOST_MOVES = 16  # eight cards, and a marriage with each
POSITION_FEATURES = 15
MOVE_FEATURES = 4
_SUITS = 4
_MARRIAGE = 0b001100  # within a suit
_PATTERNS = 3**SUIT_SIZE  # each card of a suit is gone, mine or another's
_TERNARY = np.array([sum(3**rank for rank in range(SUIT_SIZE) if cards >> rank & 1) for cards in range(WHOLE_SUIT + 1)])
_COUNT = np.array([cards.bit_count() for cards in range(WHOLE_SUIT + 1)])

# How many values each feature has, and so where its rows begin.
_SIZES = {
    "trick": 3 * 3 * 3 * 2,
    "need": 3 * 22,
    "cards left": 3 * 9 * 2,
    "trick points": 23,
    "need beyond the cards": 3 * 24,
    "trumps": 3 * 5,
    "out of trumps": 3 * 2 * 2,
    "suit": _PATTERNS * 2 * 2,
    "marriage": 3 * _SUITS * 3,
    "card in its suit": _PATTERNS * SUIT_SIZE * 2,
    "card in the trick": 3 * 3 * 2 * 2 * SUIT_SIZE,
    "threats": 3 * 2 * 4 * 4,
    "card of a marriage": 3 * _SUITS * 3 * 3,
}
_STARTS = np.cumsum([0, *_SIZES.values()]).tolist()
_TRICK, _NEED, _LEFT, _POINTS, _BEYOND, _TRUMPS, _OUT, _SUIT, _PAIR, _CARD, _IN_TRICK, _THREATS, _OF_PAIR = _STARTS[:-1]
ROWS = _STARTS[-1] + 1


@njit(cache=True)
def legal_cards(table: Ints) -> int:
    hand = table[table[PLAYER]]
    if not table[ON_TABLE]:
        return int(hand)
    legal = (hand & table[LED]) or (hand & table[TRUMPS]) or hand
    if table[MUST_BEAT]:
        legal = (legal & beaters(table[BEST_CARD], table[TRUMPS])) or legal
    return int(legal)


@njit(cache=True)
def list_moves(table: Ints, moves: Ints) -> int:
    """Writes the legal moves, and returns their number."""
    legal = legal_cards(table)
    declarable = 0
    if not table[ON_TABLE] and not table[NO_MARRIAGE]:
        declarable = married_queens(legal) * 3  # each queen, and the king above it
    count = 0
    for card in range(DECK_SIZE):
        if holds(legal, card):
            moves[count] = card
            count += 1
            if holds(declarable, card):
                moves[count] = card | MARRY
                count += 1
    return count


@njit(cache=True)
def make(table: Ints, move: int) -> None:
    player = table[PLAYER]
    card = move % MARRY
    table[player] ^= 1 << card
    table[NO_MARRIAGE] = 0
    table[TRICK_POINTS] += POINTS[card]
    if move & MARRY:
        table[TRUMPS] = suit_of(card)
        table[TAKEN + player] += solver.marriage_points(card)
    takes_the_lead = not table[ON_TABLE] or holds(beaters(table[BEST_CARD], table[TRUMPS]), card)
    if table[ON_TABLE]:
        table[LACKS + player] |= _shown_to_lack(table, card, takes_the_lead)
    else:
        table[LED] = suit_of(card)
    if takes_the_lead:
        table[BEST_CARD] = card
        table[BEST_PLAYER] = player
    table[ON_TABLE] += 1
    table[PLAYER] = (player + 1) % PLAYERS
    if table[ON_TABLE] == PLAYERS:
        table[PLAYER] = table[BEST_PLAYER]
        table[TAKEN + table[BEST_PLAYER]] += table[TRICK_POINTS]
        table[ON_TABLE] = table[TRICK_POINTS] = 0


@njit(cache=True)
def _shown_to_lack(table: Ints, card: int, takes_the_lead: bool) -> int:
    lacks = 0
    owed = table[LED]
    if not holds(owed, card):
        lacks = owed
        owed = table[TRUMPS]
        if not holds(owed, card):
            lacks |= owed
    if table[MUST_BEAT] and not takes_the_lead:
        lacks |= owed & beaters(table[BEST_CARD], table[TRUMPS])
    return int(lacks)


@njit(cache=True, inline="always")
def _in_suit(cards: int, suit: int) -> int:
    return cards >> suit * SUIT_SIZE & WHOLE_SUIT


@njit(cache=True, inline="always")
def _pattern(hand: int, others: int, suit: int) -> int:
    return int(_TERNARY[_in_suit(hand, suit)] + 2 * _TERNARY[_in_suit(others, suit)])


@njit(cache=True, inline="always")
def _marriage_state(hand: int, others: int, suit: int) -> int:
    """1 if it is mine, 2 if another may hold it, and 0 if nobody can."""
    return (_in_suit(hand, suit) & _MARRIAGE == _MARRIAGE) + 2 * (_in_suit(others, suit) & _MARRIAGE == _MARRIAGE)


@njit(cache=True, inline="always")
def _seen_by_the_mover(table: Ints) -> tuple[int, int, int]:
    """Its role, counted clockwise from the declarer; its hand; and the cards of the two others together."""
    hand = table[table[PLAYER]]
    return (table[PLAYER] - table[DECLARER]) % PLAYERS, hand, (table[0] | table[1] | table[2]) ^ hand


@njit(cache=True)
def position_rows(table: Ints, rows: Ints) -> None:
    role, hand, others = _seen_by_the_mover(table)
    player = table[PLAYER]
    trumps = table[TRUMPS]
    winner = 0 if not table[ON_TABLE] else 1 + (table[BEST_PLAYER] == table[DECLARER])
    need = table[CONTRACT] - table[TAKEN + table[DECLARER]]
    beyond_the_cards = need - solver.card_points(hand | others) - table[TRICK_POINTS]
    cards_left = trump_number = 0
    for suit in range(_SUITS):
        is_trump = _in_suit(trumps, suit) != 0
        cards_left += _COUNT[_in_suit(hand, suit)]
        trump_number += is_trump * (suit + 1)
        rows[7 + suit] = _SUIT + (_pattern(hand, others, suit) * 2 + is_trump) * 2 + (role == 0)
        rows[11 + suit] = _PAIR + (role * _SUITS + suit) * 3 + _marriage_state(hand, others, suit)
    next_is_out = not others & trumps & ~table[LACKS + (player + 1) % PLAYERS]
    last_is_out = not others & trumps & ~table[LACKS + (player + 2) % PLAYERS]
    rows[0] = _TRICK + ((role * 3 + table[ON_TABLE]) * 3 + winner) * 2 + table[MUST_BEAT]
    rows[1] = _NEED + role * 22 + min(max((need + 9) // 10, 0), 21)
    rows[2] = _LEFT + (role * 9 + cards_left) * 2 + table[NO_MARRIAGE]
    rows[3] = _POINTS + table[TRICK_POINTS]
    rows[4] = _BEYOND + role * 24 + min(max((beyond_the_cards + 9) // 10 + 12, 0), 23)
    rows[5] = _TRUMPS + role * 5 + trump_number
    rows[6] = _OUT + (role * 2 + next_is_out) * 2 + last_is_out


@njit(cache=True, inline="always")
def _threat(possible: int, card: int) -> int:
    """From a player who may hold these cards: 3 if it cannot follow, or else up to two that are higher."""
    following = possible & suit_of(card)
    return int(min(_COUNT[following >> card + 1], 2)) if following else 3


@njit(cache=True)
def move_rows(table: Ints, move: int, rows: Ints) -> None:
    role, hand, others = _seen_by_the_mover(table)
    player = table[PLAYER]
    card = move % MARRY
    suit, rank = divmod(card, SUIT_SIZE)
    leads = not table[ON_TABLE]
    wins_so_far = leads or holds(beaters(table[BEST_CARD], table[TRUMPS]), card)
    is_trump = holds(table[TRUMPS], card) or move >= MARRY
    from_next = _threat(others & ~table[LACKS + (player + 1) % PLAYERS], card)
    from_last = _threat(others & ~table[LACKS + (player + 2) % PLAYERS], card)
    use_of_the_pair = holds(_MARRIAGE, rank) + (move >= MARRY)
    rows[0] = _CARD + (_pattern(hand, others, suit) * SUIT_SIZE + rank) * 2 + leads
    rows[1] = _IN_TRICK + (((role * 3 + table[ON_TABLE]) * 2 + wins_so_far) * 2 + is_trump) * SUIT_SIZE + rank
    rows[2] = _THREATS + ((role * 2 + leads) * 4 + from_next) * 4 + from_last
    rows[3] = _OF_PAIR + ((role * _SUITS + suit) * 3 + _marriage_state(hand, others, suit)) * 3 + use_of_the_pair


@njit(cache=True)
def new_scratch() -> tuple[Ints, Weights, Ints, Weights]:
    """Room for `judge`: the moves, their worths, the rows, and the hidden layer of the position."""
    moves = np.zeros(MOST_MOVES, np.int64)
    rows = np.zeros(POSITION_FEATURES, np.int64)
    return moves, np.zeros(MOST_MOVES, np.float32), rows, np.zeros(WIDTH, np.float32)


@njit(cache=True, fastmath=True)
def judge(table: Ints, weights: Weights, moves: Ints, worths: Weights, rows: Ints, hidden: Weights) -> int:
    """Writes the legal moves and their worths, and returns their number."""
    count = list_moves(table, moves)
    worths[0] = 0
    if count == 1:
        return 1
    position_rows(table, rows)
    hidden[:] = 0
    for row in rows:
        for unit in range(WIDTH):
            hidden[unit] += weights[row, unit]
    for index in range(count):
        move_rows(table, moves[index], rows)
        first, second, third, fourth = rows[0], rows[1], rows[2], rows[3]
        worth = np.float32(0)
        for unit in range(WIDTH):
            of_the_move = weights[first, unit] + weights[second, unit] + weights[third, unit] + weights[fourth, unit]
            worth += max(hidden[unit] + of_the_move, np.float32(0)) * weights[ROWS - 1, unit]
        worths[index] = worth
    return count


@njit(cache=True)
def best_move(table: Ints, weights: Weights, moves: Ints, worths: Weights, rows: Ints, hidden: Weights) -> int:
    count = judge(table, weights, moves, worths, rows, hidden)
    best = 0
    for index in range(1, count):
        if worths[index] > worths[best]:
            best = index
    return int(moves[best])
