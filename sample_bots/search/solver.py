"""Solves the tricks of a deal with every card face up: how many points can one player take against all the others?

Alpha-beta with a null window and a transposition table, repeated to close in on the value (Plaat and others,
"Best-first fixed-depth minimax algorithms", 1996). Players count from 0, clockwise. A card is its number less one, and
a hand is a mask of cards. A move is a card, plus MARRY if it declares a marriage.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int64]

# A position is a row of numbers: three hands, then these.
PLAYER, ON_TABLE, LED, HEAD, HEADER, POT, TRUMPS, NO_MARRIAGE, PLAYERS, MUST_BEAT, BY_TRICKS, FIELDS = range(3, 15)
MARRY = 32
POINTS = np.array([0, 2, 3, 4, 10, 11] * 4)
_QUEENS = 0b000100_000100_000100_000100
_HALF_DECK = np.array([sum(int(POINTS[card]) for card in range(12) if mask >> card & 1) for mask in range(4096)])
_TABLE_BITS, _DEPTH, _MOST = 16, 26, 500


def new_table() -> Ints:
    """Rows of a key and two bounds. The last row holds a stamp that outdates older rows, nodes used, and a budget."""
    return np.zeros(((1 << _TABLE_BITS) + 1, 3), np.int64)


def reset(table: Ints, nodes: int) -> None:
    """Start a new budget; 0 is none. `solve` settles for rough values once it is spent twice over."""
    table[-1, 1:] = 0, nodes


def spent(table: Ints) -> bool:
    return bool(table[-1, 1] > table[-1, 2])


@njit(cache=True, inline="always")
def _suit(card: int) -> int:
    return 63 << card // 6 * 6


@njit(cache=True, inline="always")
def _beaters(card: int, trumps: int) -> int:
    return _suit(card) & -(2 << card) | (0 if trumps >> card & 1 else trumps)


@njit(cache=True, inline="always")
def _make(at: Ints, ply: int, move: int, me: int) -> int:
    """Writes the position after the move into the next row, and returns what `me` gained by it."""
    new, player, card, gain = ply + 1, at[ply, PLAYER], move & 31, 0
    for field in range(FIELDS):
        at[new, field] = at[ply, field]
    at[new, player] ^= 1 << card
    at[new, NO_MARRIAGE] = 0
    at[new, POT] += POINTS[card]
    if move & MARRY:
        at[new, TRUMPS] = _suit(card)
        gain = 40 + card // 6 * 20 if player == me and not at[ply, BY_TRICKS] else 0
    if not at[ply, ON_TABLE]:
        at[new, LED] = _suit(card)
    if not at[ply, ON_TABLE] or _beaters(at[ply, HEAD], at[new, TRUMPS]) >> card & 1:
        at[new, HEAD], at[new, HEADER] = card, player
    at[new, ON_TABLE] += 1
    at[new, PLAYER] = player + 1 if player + 1 < at[ply, PLAYERS] else 0
    if at[new, ON_TABLE] == at[ply, PLAYERS]:
        if at[new, HEADER] == me:
            gain += 1 if at[ply, BY_TRICKS] else at[new, POT]
        at[new, PLAYER], at[new, ON_TABLE], at[new, POT] = at[new, HEADER], 0, 0
    return gain


@njit(cache=True, inline="always")
def _list_moves(at: Ints, ply: int, me: int, moves: Ints) -> int:
    """Writes the legal moves into this ply's row, likeliest best last, each under its score; returns their number."""
    player, trumps, count = at[ply, PLAYER], at[ply, TRUMPS], 0
    hand, beaters, weddings = at[ply, player], 0, 0
    cards, pairs = hand, hand & hand >> 1 & _QUEENS
    pairs |= pairs << 1
    if at[ply, ON_TABLE]:
        cards, beaters = hand & at[ply, LED] or hand & trumps or hand, _beaters(at[ply, HEAD], trumps)
        if at[ply, MUST_BEAT] and cards & beaters:
            cards &= beaters
    elif not at[ply, NO_MARRIAGE]:
        weddings = pairs
    for card in range(24):
        if not cards >> card & 1:
            continue
        led, heads = at[ply, LED] if at[ply, ON_TABLE] else _suit(card), not at[ply, ON_TABLE] or beaters >> card & 1
        head, ours = card if heads else at[ply, HEAD], heads or (at[ply, HEADER] == me) == (player == me)
        for step in range(1, at[ply, PLAYERS] - at[ply, ON_TABLE]):
            later = (player + step) % at[ply, PLAYERS]
            if (at[ply, later] & led or at[ply, later] & trumps) & _beaters(head, trumps):
                ours = (later == me) == (player == me)
                if not ours:
                    break
        score = (60 + POINTS[card] if ours else 30 - POINTS[card]) - 15 * (pairs >> card & 1)
        for marry in range(1 + (weddings >> card & 1)):
            entry, place = (58 + card // 6 if marry else score) << 6 | marry * MARRY | card, count
            while place and moves[ply, place - 1] > entry:
                moves[ply, place] = moves[ply, place - 1]
                place -= 1
            moves[ply, place] = entry
            count += 1
    return count


@njit(cache=True)
def _reaches(at: Ints, me: int, wanted: int, table: Ints, moves: Ints, stack: Ints) -> int:
    """A bound on what `me` can take from row 1 on: a lower one if it is at least `wanted`, else an upper one.

    The stack is explicit, since numba cannot load a cached function that calls itself.
    """
    need, gained, best, left, slot, keys = stack[0], stack[1], stack[2], stack[3], stack[4], stack[5]
    ply, value, entering = 1, 0, True
    need[1] = wanted
    while ply:
        if entering:
            table[-1, 1] += 1
            cards, queens = at[ply, 0] | at[ply, 1] | at[ply, 2], at[ply, me] & at[ply, me] >> 1 & _QUEENS
            low, high = 0, at[ply, POT] + _HALF_DECK[cards & 4095] + _HALF_DECK[cards >> 12]
            high += 40 * (queens >> 2 & 1) + 60 * (queens >> 8 & 1) + 80 * (queens >> 14 & 1) + 100 * (queens >> 20)
            high, slot[ply] = (12 if at[ply, BY_TRICKS] else high) if cards else 0, -1
            if not at[ply, ON_TABLE] and not at[ply, NO_MARRIAGE]:
                position = (at[ply, TRUMPS] % 67 * 4 + at[ply, PLAYER]) << 24 | cards  # each suit has its own remainder
                keys[ply], slot[ply] = (
                    table[-1, 0] << 33 | position,
                    position * 0x9E3779B1 >> 20 & (1 << _TABLE_BITS) - 1,
                )
                if table[slot[ply], 0] == keys[ply]:
                    low, high = table[slot[ply], 1], min(high, table[slot[ply], 2])
            if low >= need[ply] or high < need[ply]:
                value, ply, entering = low if low >= need[ply] else high, ply - 1, False
                continue
            left[ply], best[ply] = _list_moves(at, ply, me, moves), 0 if at[ply, PLAYER] == me else _MOST
        else:
            mine, value = at[ply, PLAYER] == me, value + gained[ply]
            best[ply] = max(best[ply], value) if mine else min(best[ply], value)
            if not left[ply] or (best[ply] >= need[ply]) == mine:
                value, row = best[ply], slot[ply]
                if row >= 0:
                    if table[row, 0] != keys[ply]:
                        table[row, 0], table[row, 1], table[row, 2] = keys[ply], 0, _MOST
                    table[row, 1 if value >= need[ply] else 2] = value
                ply -= 1
                continue
        left[ply] -= 1
        gained[ply] = _make(at, ply, moves[ply, left[ply]] & 63, me)
        need[ply + 1] = need[ply] - gained[ply]
        ply, entering = ply + 1, True
    return value


@njit(cache=True)
def solve(position: Ints, first_moves: Ints, me: int, least: int, most: int, grain: int, table: Ints) -> Ints:
    """What `me` takes from here on, after each of these moves; the move -1 leaves the choice to the player.

    Values are brought within `least` and `most`, and may be up to `grain` too low: both save work.
    """
    at, moves = np.zeros((_DEPTH + 1, FIELDS), np.int64), np.zeros((_DEPTH, 24), np.int64)
    stack, values = np.zeros((6, _DEPTH + 1), np.int64), np.zeros(len(first_moves), np.int64)
    table[-1, 0] = table[-1, 0] % 2**29 + 1
    guess = (least + most + 1) // 2
    for index, move in enumerate(first_moves):
        at[0], at[1] = position, position
        gain, low, high = _make(at, 0, move, me) if move >= 0 else 0, least, most
        while high - low > grain:
            if high - low > 1 and 0 < 2 * table[-1, 2] < table[-1, 1]:
                low = guess if low <= guess <= high else (low + high) // 2
                break
            wanted = guess if low < guess <= high else (low + high + 1) // 2
            bound = gain + _reaches(at, me, wanted - gain, table, moves, stack)
            low, high = (min(bound, most), high) if bound >= wanted else (low, max(bound, least))
            guess = low + grain + 1 if wanted == guess == values[index - 1] and bound >= wanted else -1
        values[index] = guess = low
    return values


@njit(cache=True)
def play_out(position: Ints, move: int) -> Ints:
    """What each player takes after this move (or -1), if each then plays what its own search would try first."""
    at, moves, points = np.empty((2, FIELDS), np.int64), np.empty((1, 24), np.int64), np.zeros(3, np.int64)
    at[0] = position
    while at[0, 0] | at[0, 1] | at[0, 2]:
        player = at[0, PLAYER]
        if move < 0:
            move = moves[0, _list_moves(at, 0, player, moves) - 1] & 63
        pot = at[0, POT] + POINTS[move & 31]
        points[player] += _make(at, 0, move, player)
        if not at[1, ON_TABLE] and at[1, HEADER] != player:
            points[at[1, HEADER]] += pot
        at[0], move = at[1], -1
    return points
