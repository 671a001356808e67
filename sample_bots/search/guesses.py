"""Guesses at the hidden cards, at a table of three players. They are weighted by all that the others have done.

A guess is a table for `instinct`, as it stands now. During the auction, the talon is the cards that are in no hand.
"""

import instinct
import numpy as np
import solver
from appraisal import looks, looks_of_each, usefulness
from instinct import CONTRACT, DECLARER, PLAYERS, Weights
from numba import njit
from positions import NERVE, TALON_HOPE, auction_evidence, card_code, mask, move_code
from rivals import JUMPS, PASSES, STEPS, any_bid_is_allowed, chances
from solver import DECK_SIZE, MARRY, Ints, holds

from arena.sdk import Kind, Phase, View, possible_cards, unplayed_cards

_CANDIDATES = 3  # drawn for each guess that is kept
_NONE = -1
# How another player is taken to choose a card: mostly by `instinct`, give or take some points, and now and then anyhow.
_CHOICE_NOISE = 3.0
_ANYHOW = 0.12
_ODD_BID = 0.005  # the least chance of any bid
_GIFT_NOISE = 5.0  # of usefulness
_HOPE_OF_A_CONTRACT = 25  # points above its hand's looks, beyond which a declarer would rather bomb


def guesses(view: View, count: int, weights: Weights) -> Ints:
    """Equally likely tables. The same one may come several times."""
    players = {seat: player for player, seat in enumerate(view.active)}
    plays = [(players[seat], move_code(move)) for seat, move in view.history if move.kind in (Kind.PLAY, Kind.MARRY)]
    played = np.zeros(PLAYERS, np.int64)
    for player, move in plays:
        played[player] |= 1 << move % MARRY
    possible = possible_cards(view)
    room = _cards_to_place(view)
    room[:PLAYERS] -= np.bincount([player for player, _ in plays], minlength=PLAYERS)
    hands = _deal_out(
        np.array([mask(possible[seat]) for seat in view.active] + [mask(unplayed_cards(view)) if room[PLAYERS] else 0]),
        room,
        _CANDIDATES * count,
        view.rng.getrandbits(32),
    )
    tables = np.zeros((len(hands), instinct.FIELDS), np.int64)
    tables[:, :PLAYERS] = hands | played
    tables[:, [solver.PLAYER, DECLARER]] = players[view.declarer]
    tables[:, CONTRACT] = view.contract
    tables[:, solver.PLAYERS] = PLAYERS
    tables[:, solver.MUST_BEAT] = view.rules.must_beat
    tables[:, solver.NO_MARRIAGE] = not view.rules.first_lead_marriage

    if any_bid_is_allowed(view.rules):
        fits = _fit_of_an_open_auction(view, tables)
    else:
        fits = _fit_of_a_capped_auction(tables, *_auction_of(view))
    if view.seat != view.declarer and view.phase is not Phase.AUCTION:
        gifts = [card_code(move.card) for _, move in view.history if move.to == view.seat and move.card]
        fits *= _fit_of_the_exchange(tables, gift=gifts[0], could_bomb=view.sheet.may_bomb(view.declarer))
    moves = np.array([move for _, move in plays], np.int64)
    fits *= _replay(tables, moves, players[view.seat], weights)

    # Systematic resampling, which repeats a table only when its weight calls for that.
    running_weight = np.cumsum(fits)
    even_marks = (np.arange(count) + 0.5) * running_weight[-1] / count
    return tables[np.searchsorted(running_weight, even_marks)]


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


def _fit_of_an_open_auction(view: View, tables: Ints) -> Weights:
    """Once the declarer has taken the talon, its hand is not the one on which it bid, so its bids are passed over."""
    fits = np.ones(len(tables), np.float32)
    silent = {view.seat} if view.phase is Phase.AUCTION else {view.seat, view.declarer}
    contract = view.history[0].move.amount
    for seat, move in view.history[1:]:
        if move.kind not in (Kind.BID, Kind.PASS):
            break
        if seat not in silent:
            is_step = move.amount == contract + view.rules.bid_step
            choice = PASSES if move.kind is Kind.PASS else STEPS if is_step else JUMPS
            appearances = looks_of_each(tables[:, view.active.index(seat)])
            fits *= _ODD_BID + chances(view, seat, appearances, contract)[choice]
        contract = max(contract, move.amount)
    return fits


def _auction_of(view: View) -> tuple[Ints, Ints, int]:
    """By player, what it bid and what it declined to bid; and what it may have hoped of the talon."""
    bid, declined = auction_evidence(view)

    def by_player(amounts: dict[int, int]) -> Ints:
        return np.array([amounts.get(seat, _NONE) if seat != view.seat else _NONE for seat in view.active])

    return by_player(bid), by_player(declined), TALON_HOPE if view.phase is Phase.AUCTION else 0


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
def _logistic(x: float) -> float:
    return float(1 / (1 + np.exp(-x)))


@njit(cache=True)
def _fit_of_a_capped_auction(tables: Ints, bid: Ints, declined: Ints, hope: int) -> Weights:
    """A weight, which falls if a poor hand has bid or a rich one has passed. It never falls to zero."""
    fits = np.ones(len(tables), np.float32)
    for index, table in enumerate(tables):
        for player in range(PLAYERS):
            points = looks(table[player]) + hope
            if bid[player] != _NONE:
                fits[index] *= 0.03 + _logistic((points + NERVE - bid[player]) / 12)
            if declined[player] != _NONE:
                fits[index] *= 0.08 + _logistic((declined[player] - points) / 15)
    return fits


@njit(cache=True)
def _fit_of_the_exchange(tables: Ints, gift: int, could_bomb: bool) -> Weights:
    """The declarer has played on, and has given away one of its least useful cards."""
    fits = np.ones(len(tables), np.float32)
    for index, table in enumerate(tables):
        hand = table[table[DECLARER]]
        if could_bomb:
            fits[index] *= 0.05 + _logistic((looks(hand) + _HOPE_OF_A_CONTRACT - table[CONTRACT]) / 12)
        before = hand | 1 << gift
        least_kept = min([usefulness(before, card) for card in range(DECK_SIZE) if holds(hand, card)])
        fits[index] *= 0.1 + _logistic((least_kept - usefulness(before, gift)) / _GIFT_NOISE * 2 + 1)
    return fits


@njit(cache=True)
def _replay(tables: Ints, plays: Ints, me: int, weights: Weights) -> Weights:
    """Makes the plays so far on each table. Returns how likely the others' plays were there."""
    fits = np.ones(len(tables), np.float32)
    moves, worths, rows, hidden = instinct.new_scratch()
    for index, table in enumerate(tables):
        for play in plays:
            if table[solver.PLAYER] != me:
                count = instinct.judge(table, weights, moves, worths, rows, hidden)
                all_odds = its_odds = 0.0
                for choice in range(count):
                    odds = np.exp((worths[choice] - worths[0]) / _CHOICE_NOISE)
                    all_odds += odds
                    its_odds += odds * (moves[choice] == play)
                fits[index] *= (1 - _ANYHOW) * its_odds / all_odds + _ANYHOW / count
            instinct.make(table, play)
    return fits
