"""Solves the tricks of a deal with every card face up: how many points can one player take against all the others?

Alpha-beta with a null window and a transposition table, repeated to close in on the value (Plaat and others,
"Best-first fixed-depth minimax algorithms", 1996).

numba compiles this, so everything is a whole number or an array of them. Players count from 0, clockwise. A card is
its number less one, so each suit is six bits from its nine to its ace. A set of cards is a mask. A move is a card, plus
MARRY if it declares a marriage. It is all one file because numba's cache misses a change in another file.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int64]

DECK_SIZE = 24
SUIT_SIZE = 6
WHOLE_SUIT = 0b111111
POINTS = np.array([0, 2, 3, 4, 10, 11] * 4)  # by card
_QUEENS = 0b000100_000100_000100_000100
_HALF_DECK = 12
_HALF_DECK_MASK = (1 << _HALF_DECK) - 1
_HALF_DECK_POINTS = np.array(
    [sum(int(POINTS[card]) for card in range(_HALF_DECK) if cards >> card & 1) for cards in range(1 << _HALF_DECK)]
)

MARRY = 32
ANY_MOVE = -1  # leaves the choice to the player
_CARD_MASK = MARRY - 1
_MOVE_BITS = 6
_MOVE_MASK = (1 << _MOVE_BITS) - 1

# A position is a row of numbers: the hands of players 0, 1 and 2, and then these.
MOST_PLAYERS = 3
PLAYER = 3  # who is to move
ON_TABLE = 4  # how many cards the trick has
LED = 5  # all cards of the suit that was led
BEST_CARD = 6  # the card that is winning the trick
BEST_PLAYER = 7  # who played it
TRICK_POINTS = 8
TRUMPS = 9  # all cards of the trump suit, or none
NO_MARRIAGE = 10  # set if this lead may not declare one
PLAYERS = 11
MUST_BEAT = 12
BY_TRICKS = 13  # set to count tricks instead of points
ASIDE = 14  # the points of the cards aside, which go with the last trick
FIELDS = 15

_MOST_PLIES = DECK_SIZE + 2
_MOST_POINTS = 500
_MOST_TRICKS = 12

# A row of the table holds a position's key and two bounds on its value.
_KEY, _LOWER, _UPPER = range(3)
# The last row holds a stamp, which is in every key and so outdates older rows, and the nodes used and allowed.
_STAMP, _NODES, _BUDGET = range(3)
_SLOTS = 1 << 16
_NO_SLOT = -1
_POSITION_BITS = 33  # of a key; the stamp has those above
_STAMPS = 2**29
_SCATTER = 0x9E3779B1  # Knuth's multiplicative hash
_NO_GUESS = -1


def new_table() -> Ints:
    return np.zeros((_SLOTS + 1, 3), np.int64)


def reset(table: Ints, nodes: int) -> None:
    """Start a new budget; 0 is none. `solve` settles for rough values once it is spent twice over."""
    table[-1, _NODES] = 0
    table[-1, _BUDGET] = nodes


def spent(table: Ints) -> bool:
    return bool(table[-1, _NODES] > table[-1, _BUDGET])


@njit(cache=True)
def holds(cards: int, card: int) -> bool:
    return cards >> card & 1 != 0


@njit(cache=True)
def suit_of(card: int) -> int:
    """All cards of this card's suit."""
    nine = card // SUIT_SIZE * SUIT_SIZE
    return WHOLE_SUIT << nine


@njit(cache=True)
def beaters(card: int, trumps: int) -> int:
    """All cards that beat this one."""
    all_above = -(2 << card)
    higher = suit_of(card) & all_above
    return higher if holds(trumps, card) else higher | trumps


@njit(cache=True)
def married_queens(hand: int) -> int:
    return hand & (hand >> 1) & _QUEENS  # a king is the bit above its queen


@njit(cache=True)
def marriage_points(card: int) -> int:
    return 40 + 20 * (card // SUIT_SIZE)


@njit(cache=True)
def card_points(cards: int) -> int:
    return int(_HALF_DECK_POINTS[cards & _HALF_DECK_MASK] + _HALF_DECK_POINTS[cards >> _HALF_DECK])


@njit(cache=True)
def _most_points(cards: int, hand: int) -> int:
    """The points of all these cards, and of the marriages in this hand."""
    points = card_points(cards)
    queens = married_queens(hand)
    for queen in range(2, DECK_SIZE, SUIT_SIZE):
        if holds(queens, queen):
            points += marriage_points(queen)
    return points


@njit(cache=True, inline="always")
def _make(line: Ints, ply: int, move: int, me: int) -> int:
    """`line` has a position for each ply. Writes the one after this move, and returns what `me` gained by it."""
    after = ply + 1
    player = line[ply, PLAYER]
    card = move & _CARD_MASK
    gain = 0
    for field in range(FIELDS):
        line[after, field] = line[ply, field]
    line[after, player] ^= 1 << card
    line[after, NO_MARRIAGE] = 0
    line[after, TRICK_POINTS] += POINTS[card]
    if move & MARRY:
        line[after, TRUMPS] = suit_of(card)
        if player == me and not line[ply, BY_TRICKS]:
            gain = marriage_points(card)

    leads = line[ply, ON_TABLE] == 0
    if leads:
        line[after, LED] = suit_of(card)
    if leads or holds(beaters(line[ply, BEST_CARD], line[after, TRUMPS]), card):
        line[after, BEST_CARD] = card
        line[after, BEST_PLAYER] = player
    line[after, ON_TABLE] += 1
    line[after, PLAYER] = player + 1 if player + 1 < line[ply, PLAYERS] else 0

    if line[after, ON_TABLE] == line[ply, PLAYERS]:
        winner = line[after, BEST_PLAYER]
        if winner == me:
            gain += 1 if line[ply, BY_TRICKS] else line[after, TRICK_POINTS]
        line[after, PLAYER] = winner
        line[after, ON_TABLE] = 0
        line[after, TRICK_POINTS] = 0
    return gain


@njit(cache=True, inline="always")
def _side_takes_trick(line: Ints, ply: int, me: int, card: int, wins_so_far: bool) -> bool:
    """A guess at whether the trick goes to the side that plays this card. The sides are `me`, and all the others."""
    player = line[ply, PLAYER]
    trumps = line[ply, TRUMPS]
    my_turn = player == me
    led = line[ply, LED] if line[ply, ON_TABLE] else suit_of(card)
    best_card = card if wins_so_far else line[ply, BEST_CARD]
    takes = wins_so_far or (line[ply, BEST_PLAYER] == me) == my_turn
    for step in range(1, line[ply, PLAYERS] - line[ply, ON_TABLE]):
        later = (player + step) % line[ply, PLAYERS]
        answers = (line[ply, later] & led) or (line[ply, later] & trumps)
        if answers & beaters(best_card, trumps):
            takes = (later == me) == my_turn
            if not takes:
                break
    return bool(takes)


@njit(cache=True, inline="always")
def _insert(moves: Ints, ply: int, count: int, promise: int, move: int) -> None:
    """Adds to the `count` moves of this ply, which are kept in order of promise."""
    entry = (promise << _MOVE_BITS) | move
    place = count
    while place and moves[ply, place - 1] > entry:
        moves[ply, place] = moves[ply, place - 1]
        place -= 1
    moves[ply, place] = entry


@njit(cache=True, inline="always")
def _list_moves(line: Ints, ply: int, me: int, moves: Ints) -> int:
    """Writes the legal moves into this ply's row of `moves`, the most promising last, and returns their number."""
    hand = line[ply, line[ply, PLAYER]]
    trumps = line[ply, TRUMPS]
    queens = married_queens(hand)
    married = queens | (queens << 1)
    legal = hand
    winners = hand
    declarable = 0
    if line[ply, ON_TABLE]:
        legal = (hand & line[ply, LED]) or (hand & trumps) or hand
        winners = legal & beaters(line[ply, BEST_CARD], trumps)
        if line[ply, MUST_BEAT] and winners:
            legal = winners
    elif not line[ply, NO_MARRIAGE]:
        declarable = married

    # Best is a rich card on a trick that the side takes, then a marriage, then a poor card on a trick that it loses.
    count = 0
    for card in range(DECK_SIZE):
        if not holds(legal, card):
            continue
        takes = _side_takes_trick(line, ply, me, card, holds(winners, card))
        promise = 60 + POINTS[card] if takes else 30 - POINTS[card]
        if holds(married, card):
            promise -= 15
        _insert(moves, ply, count, promise, card)
        count += 1
        if holds(declarable, card):
            _insert(moves, ply, count, 58 + card // SUIT_SIZE, card | MARRY)
            count += 1
    return count


@njit(cache=True)
def _position_number(cards: int, trumps: int, leader: int) -> int:
    """Tells apart the positions between tricks that one deal can reach."""
    trump_number = trumps % 67  # each suit's mask leaves its own remainder
    return ((trump_number * 4 + leader) << DECK_SIZE) | cards


@njit(cache=True)
def _bound(line: Ints, me: int, wanted: int, table: Ints, moves: Ints, stack: Ints) -> int:
    """A bound on what `me` can take from ply 1 on: a lower one if it is at least `wanted`, else an upper one.

    This is a recursion written as a loop, since numba cannot load a cached function that calls itself. Each row of
    `stack` is one local variable, by ply.
    """
    needed = stack[0]  # what `me` must still take
    gained = stack[1]  # by the move being tried
    best = stack[2]
    untried = stack[3]  # how many moves
    slots = stack[4]
    keys = stack[5]

    ply = 1
    needed[ply] = wanted
    value = 0  # of the ply that was last left
    entering = True
    while ply:
        my_turn = line[ply, PLAYER] == me
        if entering:
            table[-1, _NODES] += 1
            cards = line[ply, 0] | line[ply, 1] | line[ply, 2]
            lower = 0
            if not cards:
                lower = upper = line[ply, ASIDE] if my_turn else 0  # the turn is with the last trick's winner
            elif line[ply, BY_TRICKS]:
                upper = _MOST_TRICKS
            else:
                upper = line[ply, TRICK_POINTS] + line[ply, ASIDE] + _most_points(cards, line[ply, me])

            slots[ply] = _NO_SLOT
            if not line[ply, ON_TABLE] and not line[ply, NO_MARRIAGE]:
                number = _position_number(cards, line[ply, TRUMPS], line[ply, PLAYER])
                slot = ((number * _SCATTER) >> 20) & (_SLOTS - 1)
                slots[ply] = slot
                keys[ply] = (table[-1, _STAMP] << _POSITION_BITS) | number
                if table[slot, _KEY] == keys[ply]:
                    lower = table[slot, _LOWER]
                    upper = min(upper, table[slot, _UPPER])

            if lower >= needed[ply] or upper < needed[ply]:
                value = lower if lower >= needed[ply] else upper
                ply -= 1
                entering = False
                continue
            untried[ply] = _list_moves(line, ply, me, moves)
            best[ply] = 0 if my_turn else _MOST_POINTS
        else:
            value += gained[ply]
            best[ply] = max(best[ply], value) if my_turn else min(best[ply], value)
            reached = best[ply] >= needed[ply]
            player_is_content = reached if my_turn else not reached
            if player_is_content or not untried[ply]:
                value = best[ply]
                slot = slots[ply]
                if slot != _NO_SLOT:
                    if table[slot, _KEY] != keys[ply]:
                        table[slot, _KEY] = keys[ply]
                        table[slot, _LOWER] = 0
                        table[slot, _UPPER] = _MOST_POINTS
                    table[slot, _LOWER if reached else _UPPER] = value
                ply -= 1
                continue

        untried[ply] -= 1
        move = moves[ply, untried[ply]] & _MOVE_MASK
        gained[ply] = _make(line, ply, move, me)
        needed[ply + 1] = needed[ply] - gained[ply]
        ply += 1
        entering = True
    return value


@njit(cache=True)
def solve(position: Ints, first_moves: Ints, me: int, least: int, most: int, grain: int, table: Ints) -> Ints:
    """What `me` takes from here on, after each of these moves.

    Values are brought within `least` and `most`, and may be up to `grain` too low: both save work.
    """
    line = np.zeros((_MOST_PLIES + 1, FIELDS), np.int64)
    moves = np.zeros((_MOST_PLIES, DECK_SIZE), np.int64)
    stack = np.zeros((6, _MOST_PLIES + 1), np.int64)
    values = np.zeros(len(first_moves), np.int64)
    table[-1, _STAMP] = table[-1, _STAMP] % _STAMPS + 1

    guess = (least + most + 1) // 2
    previous_value = 0
    for index, move in enumerate(first_moves):
        line[0] = position
        line[1] = position
        gain = 0 if move == ANY_MOVE else _make(line, 0, move, me)
        low, high = least, most
        while high - low > grain:
            overspent = 0 < 2 * table[-1, _BUDGET] < table[-1, _NODES]
            if overspent and high - low > 1:
                low = guess if low <= guess <= high else (low + high) // 2
                break
            wanted = guess if low < guess <= high else (low + high + 1) // 2
            bound = gain + _bound(line, me, wanted - gain, table, moves, stack)
            if bound >= wanted:
                low = min(bound, most)
            else:
                high = max(bound, least)
            # Moves are often equal. If this one reaches the previous one's value, ask next whether it is any better.
            as_good_as_previous = bound >= wanted and wanted == guess == previous_value
            guess = low + grain + 1 if as_good_as_previous else _NO_GUESS
        values[index] = low
        previous_value = low
        guess = low
    return values


@njit(cache=True)
def play_out(position: Ints, move: int) -> Ints:
    """What each player takes after this move, if each then plays what its own search would try first."""
    line = np.empty((2, FIELDS), np.int64)  # the positions before and after a move
    moves = np.empty((1, DECK_SIZE), np.int64)
    points = np.zeros(MOST_PLAYERS, np.int64)
    line[0] = position
    while line[0, 0] | line[0, 1] | line[0, 2]:
        player = line[0, PLAYER]
        if move == ANY_MOVE:
            count = _list_moves(line, 0, player, moves)
            move = moves[0, count - 1] & _MOVE_MASK
        trick_points = line[0, TRICK_POINTS] + POINTS[move & _CARD_MASK]
        points[player] += _make(line, 0, move, player)
        trick_is_over = line[1, ON_TABLE] == 0
        winner = line[1, BEST_PLAYER]
        if trick_is_over and winner != player:
            points[winner] += trick_points
        line[0] = line[1]
        move = ANY_MOVE
    last_winner = line[0, PLAYER]
    points[last_winner] += line[0, ASIDE]
    return points
