"""Bids at a table of two, and what an auction's end is worth at any table.

Before the talon, a hand's worth swings so widely that many quick playouts say more than a few solved deals.
"""

import numpy as np
import solver
from appraisal import least_useful, looks
from numba import njit
from positions import NERVE, Hands, likely_hands, mask, position
from solver import DECK_SIZE, MOST_PLAYERS, Ints, holds
from standing import bomb_is_free, winning_contract
from worth import Floats, after_bomb, after_play, chance

from arena.sdk import Kind, Move, View

_TALONS = 6  # for each sample asked of the bot
_SPLITS = 8  # further ways that the defenders' cards may lie, for each talon
_DOUBT = 7  # points: how far real play strays from a playout
HIGHEST_BID = 300
PASS = 0  # as an amount
_RAISE_RISK = 0.15  # the share of playouts that may fall short of a final raise
# A declarer is expected to bomb if its chance of the contract is below this.
_FREE_BOMB_BELOW = 0.5
_PAID_BOMB_BELOW = 0.45
_ROSPISAT_BELOW = 0.25
_SMALL_TALON = 2  # cards in each of two talons
_WHOLE_DECK = (1 << DECK_SIZE) - 1


@njit(cache=True)
def _declare(start: Ints, declarer: int, seed: int) -> Ints:
    """Each player's points if this one declares: first as the cards lie, then with the defenders' cards dealt anew."""
    np.random.seed(seed)
    row = start.copy()
    players = row[solver.PLAYERS]
    defenders = players - 1
    talon = _WHOLE_DECK & ~(row[0] | row[1] | row[2])
    row[declarer] |= talon
    row[solver.PLAYER] = declarer
    unseen = np.array([card for card in range(DECK_SIZE) if not holds(row[declarer], card)])

    gifts = np.zeros(MOST_PLAYERS, np.int64)  # by steps clockwise from the declarer
    for step in range(1, players):
        gifts[step] = 1 << least_useful(row[declarer])
        row[declarer] ^= gifts[step]
        row[(declarer + step) % players] |= gifts[step]

    points = np.zeros((1 + _SPLITS, MOST_PLAYERS), np.int64)
    for split in range(1 + _SPLITS):
        points[split] = solver.play_out(row, solver.ANY_MOVE)
        np.random.shuffle(unseen)
        for step in range(1, players):
            dealt = unseen[step - 1 :: defenders]
            row[(declarer + step) % players] = gifts[step] | (1 << dealt).sum()
    return points


@njit(cache=True)
def _declare_with_two_talons(start: Ints, declarer: int, seed: int) -> Ints:
    """Like `_declare`, for two players. The cards in neither hand are both talons."""
    np.random.seed(seed)
    row = start.copy()
    defender = 1 - declarer
    talons = np.array([card for card in range(DECK_SIZE) if not holds(row[0] | row[1], card)])
    np.random.shuffle(talons)
    row[declarer] |= (1 << talons[:_SMALL_TALON]).sum()
    row[solver.PLAYER] = declarer
    unseen = np.array([card for card in range(DECK_SIZE) if not holds(row[declarer], card)])
    for _ in range(_SMALL_TALON):
        row[declarer] ^= 1 << least_useful(row[declarer])

    points = np.zeros((1 + _SPLITS, MOST_PLAYERS), np.int64)
    for split in range(1 + _SPLITS):
        row[solver.ASIDE] = solver.card_points(_WHOLE_DECK & ~(row[0] | row[1]))
        points[split] = solver.play_out(row, solver.ANY_MOVE)
        np.random.shuffle(unseen)
        row[defender] = (1 << unseen[_SMALL_TALON:]).sum()
    return points


def bid(view: View, samples: int) -> Move:
    """The amount, or the pass, with the best outcome, allowing for rivals who bid on and for anyone's bomb."""
    bids = [move.amount for move in view.legal[1:] if move.amount <= HIGHEST_BID]
    amounts = np.array([PASS, *bids])
    sampled = likely_hands(view, _TALONS * samples)
    appearances = {seat: np.array([looks(mask(hands[seat])) for hands in sampled]) for seat in view.active}
    declarers, contracts = finish_auction(view, amounts, appearances)

    outcomes = np.zeros(contracts.shape)  # by sample and amount
    starts = [_start(view, hands) for hands in sampled]
    declare = _declare_with_two_talons if view.sheet.layout.discards else _declare
    for seat in (view.seat, *rivals_of(view)):
        declares = declarers == seat
        rows = np.flatnonzero(declares.any(axis=1))  # the samples in which it ever does
        if len(rows) == 0:
            continue
        player = view.active.index(seat)
        points = np.array([declare(starts[row], player, view.rng.getrandbits(32)) for row in rows])
        outcomes[rows] += np.where(declares[rows], outcome(view, seat, points, contracts[rows], _DOUBT), 0)

    best = int(outcomes.mean(axis=0).argmax())
    if view.rules.final_raise:
        best = min(best, 1)  # with a raise to come, the least bid will do
    return view.legal[best]


def _start(view: View, hands: Hands) -> Ints:
    start = position(view, hands, view.seat)
    start[solver.NO_MARRIAGE] = not view.rules.first_lead_marriage
    return start


def rivals_of(view: View) -> list[int]:
    """Those who may still bid."""
    passed = {seat for seat, move in view.history if move.kind is Kind.PASS}
    return [seat for seat in view.active if seat != view.seat and seat not in passed]


def finish_auction(view: View, amounts: Ints, appearances: dict[int, Ints]) -> tuple[Ints, Ints]:
    """Who ends up declaring, and for how much, by sample and amount. Each rival outbids once, if its hand allows."""
    step = view.rules.bid_step
    for_each_sample = (len(appearances[view.seat]), 1)
    declarers = np.tile(np.where(amounts == PASS, view.declarer, view.seat), for_each_sample)
    contracts = np.tile(np.maximum(amounts, view.contract), for_each_sample)
    for seat in rivals_of(view):
        limits = (appearances[seat] + NERVE) // step * step
        if view.sheet.is_on_barrel(seat):
            limits = np.maximum(limits, winning_contract(view, seat))
        outbids = (limits[:, None] > contracts) & (declarers != seat)
        declarers[outbids] = seat
        contracts[outbids] += step
    return declarers, contracts


def outcome(view: View, declarer: int, points: Ints, contracts: Ints, doubt: float) -> Floats:
    """The worth by sample and amount. `points` is by sample, split and player."""
    taken = points[:, :, view.active.index(declarer), None]
    if view.rules.final_raise and view.sheet.is_on_barrel(declarer):
        contracts = np.maximum(contracts, winning_contract(view, declarer))  # a lower one would gain nothing
    chance_made = chance(taken - contracts[:, None], doubt)  # by sample, split and amount
    # A defender knows its own cards, so for it only the first split counts.
    splits = slice(None) if declarer == view.seat else slice(1)
    defender_points = {
        seat: points[:, splits, player].mean(axis=1, keepdims=True)
        for player, seat in enumerate(view.active)
        if seat != declarer
    }
    if declarer == view.seat and view.rules.final_raise:
        safe_raise = np.quantile(taken, _RAISE_RISK, axis=1) - doubt
        contracts = np.maximum(contracts, safe_raise)
    if_played = after_play(view, declarer, contracts, chance_made[:, splits].mean(axis=1), defender_points)
    if not view.sheet.may_bomb(declarer):
        return if_played

    # The declarer cannot see how the cards lie, so it bombs by its chance over the other splits.
    blind_chance = chance_made[:, 1:].mean(axis=1)
    return np.where(blind_chance < _bombs_below(view, declarer), after_bomb(view, declarer), if_played)


def _bombs_below(view: View, declarer: int) -> float:
    if bomb_is_free(view, declarer):
        return _FREE_BOMB_BELOW
    return _ROSPISAT_BELOW if view.rules.rospisat else _PAID_BOMB_BELOW
