"""Guesses at the hidden cards, at a table of three players. They are weighted by all that the others have done.

A guess is a table for `instinct`, as it stands now. It also guesses which rivals go by `routine`. During the auction,
the talon is the cards that are in no hand.
"""

import instinct
import numpy as np
import routine
import solver
from evidence import fit_before_play
from instinct import BY_ROUTINE, CONTRACT, DECLARER, PLAYERS, Weights
from numba import njit
from positions import mask, move_code
from solver import DECK_SIZE, MARRY, Ints, holds
from worth import Floats

from arena.sdk import Kind, Phase, View, possible_cards, unplayed_cards

_CANDIDATES = 3  # drawn for each guess that is kept
_MORE_FOR_ROUTINE = 9  # candidates; a routine player's bids and gift rule most of them out
_NONE = -1
# How another player is taken to choose a card: mostly by `instinct`, give or take some points, and now and then anyhow.
_CHOICE_NOISE = 3.0
_ANYHOW = 0.12


def guesses(view: View, count: int, habits: Floats, weights: Weights) -> Ints:
    """Equally likely tables. The same one may come several times. `habits` are by player, from `Habits.chances`."""
    plays = plays_of(view)
    rough_count = round(count * (_CANDIDATES + _MORE_FOR_ROUTINE * habits.max()))
    tables = first_tables(view, _hands_before_play(view, plays, rough_count))
    rng = np.random.default_rng(view.rng.getrandbits(32))
    tables[:, BY_ROUTINE:] = rng.random((len(tables), PLAYERS)) < habits
    early_fits = fit_before_play(view, tables)
    if not plays:
        return _resampled(tables, early_fits, count)
    tables = _resampled(tables, early_fits, _CANDIDATES * count)
    moves = np.array([move for _, move in plays])
    fits = chances_of_plays(tables, moves, view.active.index(view.seat), weights).prod(axis=1)
    return _resampled(tables, fits, count)


def plays_of(view: View) -> list[tuple[int, int]]:
    """Each player and its move, in the tricks so far."""
    plays = [(seat, move) for seat, move in view.history if move.kind in (Kind.PLAY, Kind.MARRY)]
    return [(view.active.index(seat), move_code(move)) for seat, move in plays]


def first_tables(view: View, hands: Ints) -> Ints:
    """As they stood before the first lead."""
    tables = np.zeros((len(hands), instinct.FIELDS), np.int64)
    tables[:, :PLAYERS] = hands
    tables[:, [solver.PLAYER, DECLARER]] = view.active.index(view.declarer)
    tables[:, CONTRACT] = view.contract
    tables[:, solver.PLAYERS] = PLAYERS
    tables[:, solver.MUST_BEAT] = view.rules.must_beat
    tables[:, solver.NO_MARRIAGE] = not view.rules.first_lead_marriage
    return tables


def _resampled(tables: Ints, fits: Floats, count: int) -> Ints:
    """Systematic resampling, which repeats a table only when its weight calls for that."""
    running_weight = np.cumsum(fits)
    even_marks = (np.arange(count) + 0.5) * running_weight[-1] / count
    return tables[np.searchsorted(running_weight, even_marks)]


def _hands_before_play(view: View, plays: list[tuple[int, int]], count: int) -> Ints:
    played = np.zeros(PLAYERS, np.int64)
    room = _cards_to_place(view)
    for player, move in plays:
        played[player] |= 1 << move % MARRY
        room[player] -= 1
    possible = possible_cards(view)
    in_talon = mask(unplayed_cards(view)) if room[PLAYERS] else 0
    places = np.array([*(mask(possible[seat]) for seat in view.active), in_talon])
    return np.asarray(_deal_out(places, room, count, view.rng.getrandbits(32)) | played)


def _cards_to_place(view: View) -> Ints:
    """For each player and then the talon, before any was played."""
    layout = view.sheet.layout
    room = np.array([layout.hand_size] * PLAYERS + [0])
    room[PLAYERS if view.phase is Phase.AUCTION else view.active.index(view.declarer)] += layout.talon_size
    for seat, move in view.history:
        if move.to is not None:
            room[view.active.index(seat)] -= 1
            room[view.active.index(move.to)] += 1
    return room


@njit(cache=True)
def _deal_out(possible: Ints, room: Ints, count: int, seed: int) -> Ints:
    """Each player's hand, `count` times. A card goes to a holder that may have it, in proportion to its room left."""
    np.random.seed(seed)
    holders_of = np.zeros(DECK_SIZE, np.int64)
    for card in range(DECK_SIZE):
        for cards in possible:
            holders_of[card] += holds(cards, card)
    most_constrained_first = [card for card in np.argsort(holders_of, kind="mergesort") if holders_of[card]]
    held = np.zeros((count, len(room)), np.int64)
    left = room.copy()
    found = 0
    while found < count:
        held[found] = 0
        left[:] = room
        for card in most_constrained_first:
            chosen = _NONE
            room_so_far = 0
            for holder in range(len(room)):
                if left[holder] and holds(possible[holder], card):
                    room_so_far += left[holder]
                    if np.random.random() * room_so_far < left[holder]:
                        chosen = holder
            if chosen == _NONE:  # a dead end
                break
            held[found, chosen] |= 1 << card
            left[chosen] -= 1
        else:
            found += 1
    return held[:, :PLAYERS]


@njit(cache=True)
def chances_of_plays(tables: Ints, plays: Ints, me: int, weights: Weights) -> Floats:
    """Makes the plays on each table. Returns their chance there, by table and player. That of `me` is left at 1."""
    chances = np.ones((len(tables), PLAYERS))
    moves, worths, rows, hidden = instinct.new_scratch()
    for index, table in enumerate(tables):
        for play in plays:
            player = table[solver.PLAYER]
            if player != me and table[BY_ROUTINE + player]:
                chances[index, player] *= 1 if routine.move(table) == play else routine.LAPSE
            elif player != me:
                count = instinct.judge(table, weights, moves, worths, rows, hidden)
                all_odds = its_odds = 0.0
                for choice in range(count):
                    odds = np.exp((worths[choice] - worths[0]) / _CHOICE_NOISE)
                    all_odds += odds
                    its_odds += odds * (moves[choice] == play)
                chances[index, player] *= (1 - _ANYHOW) * its_odds / all_odds + _ANYHOW / count
            instinct.make(table, play)
    return chances
