"""How well a guess at the hidden cards fits the auction and the exchange, at a table of three players."""

import numpy as np
import routine
from appraisal import looks_of_each, usefulness
from instinct import BY_ROUTINE, DECLARER, PLAYERS
from numba import njit
from positions import NERVE, TALON_HOPE, auction_evidence, card_code
from rivals import JUMPS, PASSES, STEPS, any_bid_is_allowed, chances
from solver import DECK_SIZE, NO_MARRIAGE, Ints, holds
from standing import bomb_is_free
from worth import Floats, chance

from arena.sdk import Kind, Phase, View

_ODD_BID = 0.005  # the least chance of any bid
_GIFT_NOISE = 2.5  # of usefulness
_HOPE_OF_A_CONTRACT = 25  # points above its hand's looks, beyond which a declarer would rather bomb
_TALON_SIZE = 3
_TALONS_TRIED = 6  # for each guess at a declarer's ten cards
_NO_LIMIT = 1000  # points


def fit_before_play(view: View, tables: Ints) -> Floats:
    """A weight for each table. It never falls to zero."""
    fits = np.ones(len(tables))
    for player, seat in enumerate(view.active):
        if seat == view.seat:
            continue
        is_routine = tables[:, BY_ROUTINE + player] != 0
        has_taken_the_talon = seat == view.declarer and view.phase is not Phase.AUCTION
        routine_fit = _routine_declarer if has_taken_the_talon else _routine_bidder
        thoughtful_fit = _thoughtful_declarer if has_taken_the_talon else _thoughtful_bidder
        fits[is_routine] *= routine_fit(view, seat, tables[is_routine])
        fits[~is_routine] *= thoughtful_fit(view, seat, tables[~is_routine])
    return fits


def _without_gifts(view: View, seat: int, tables: Ints) -> Ints:
    """The seat's hands, less any card that it is known to have been given."""
    gifts = sum(1 << card_code(move.card) for _, move in view.history if move.to == seat and move.card)
    return np.asarray(tables[:, view.active.index(seat)] & ~gifts)


def _gift_received(view: View) -> int:
    return next(card_code(move.card) for _, move in view.history if move.to == view.seat and move.card)


# A rival that thinks for itself


def _thoughtful_bidder(view: View, seat: int, tables: Ints) -> Floats:
    appearances = looks_of_each(_without_gifts(view, seat, tables))
    fit = _fit_of_open_bids if any_bid_is_allowed(view.rules) else _fit_of_capped_bids
    return fit(view, seat, appearances)


def _fit_of_open_bids(view: View, seat: int, appearances: Ints) -> Floats:
    fits = np.ones(len(appearances))
    contract = view.history[0].move.amount
    for bidder, move in view.history[1:]:
        if move.kind not in (Kind.BID, Kind.PASS):
            break
        if bidder == seat:
            is_step = move.amount == contract + view.rules.bid_step
            choice = PASSES if move.kind is Kind.PASS else STEPS if is_step else JUMPS
            fits *= _ODD_BID + chances(view, seat, appearances, contract)[choice]
        contract = max(contract, move.amount)
    return fits


def _fit_of_capped_bids(view: View, seat: int, appearances: Ints) -> Floats:
    """It falls if a poor hand has bid or a rich one has passed."""
    bid, declined = auction_evidence(view)
    points = appearances + (TALON_HOPE if view.phase is Phase.AUCTION else 0)
    fits = np.ones(len(appearances))
    if seat in bid:
        fits *= 0.03 + chance(points + NERVE - bid[seat], 12)
    if seat in declined:
        fits *= 0.08 + chance(declined[seat] - points, 15)
    return fits


def _thoughtful_declarer(view: View, seat: int, tables: Ints) -> Floats:
    """It has played on, and has given away one of its least useful cards. Its bids count only under a cap."""
    hands = np.ascontiguousarray(tables[:, view.active.index(seat)])
    appearances = looks_of_each(hands)
    fits = 0.1 + chance(_spared_by(hands, _gift_received(view)) + _GIFT_NOISE, _GIFT_NOISE)
    if view.sheet.may_bomb(seat):
        fits *= 0.05 + chance(appearances + _HOPE_OF_A_CONTRACT - view.contract, 12)
    if not any_bid_is_allowed(view.rules):
        fits *= _fit_of_capped_bids(view, seat, appearances)
    return np.asarray(fits)


@njit(cache=True)
def _spared_by(hands: Ints, gift: int) -> Ints:
    """For each hand: how much less useful the gift was than any card that was kept."""
    margins = np.zeros(len(hands), np.int64)
    for index, hand in enumerate(hands):
        before = hand | 1 << gift
        least_kept = min([usefulness(before, card) for card in range(DECK_SIZE) if holds(hand, card)])
        margins[index] = least_kept - usefulness(before, gift)
    return margins


# A rival that goes by routine


def _counts_that_fit(view: View, seat: int) -> tuple[int, int]:
    """The least and the most that the seat's first cards can count, by its bids."""
    bid, declined = auction_evidence(view)
    must_dare = view.sheet.is_locked(seat) or view.sheet.is_on_barrel(seat)
    least = 0 if must_dare else bid.get(seat, 0) - routine.BID_ABOVE_COUNT
    most = declined.get(seat, _NO_LIMIT) - routine.BID_ABOVE_COUNT - 1
    return least, most


def _routine_bidder(view: View, seat: int, tables: Ints) -> Floats:
    least, most = _counts_that_fit(view, seat)
    counts = routine.count_of_each(_without_gifts(view, seat, tables), view.rules.first_lead_marriage)
    return np.where((least <= counts) & (counts <= most), 1, routine.LAPSE)


def _routine_declarer(view: View, seat: int, tables: Ints) -> Floats:
    least_as_dealt, _ = _counts_that_fit(view, seat)
    highest_bid = max(move.amount for _, move in view.history if move.kind is Kind.BID)
    return _fit_of_a_routine_exchange(
        tables,
        me=view.active.index(view.seat),
        my_gift=_gift_received(view),
        least_as_dealt=least_as_dealt,
        least_with_talon=highest_bid - routine_shortfall(view, seat),
        seed=view.rng.getrandbits(32),
    )


def routine_shortfall(view: View, seat: int) -> int:
    """How far a contract may be above a routine declarer's count, before it bombs."""
    if not view.sheet.may_bomb(seat) or view.sheet.bomb_scores(seat)[seat] < 0:
        return _NO_LIMIT
    return routine.FREE_BOMB_SHORTFALL if bomb_is_free(view, seat) else routine.PAID_BOMB_SHORTFALL


@njit(cache=True)
def _fit_of_a_routine_exchange(
    tables: Ints, me: int, my_gift: int, least_as_dealt: int, least_with_talon: int, seed: int
) -> Floats:
    """Each card of the other defender is tried as its gift. The two bounds are on the declarer's `routine.count`."""
    np.random.seed(seed)
    fits = np.full(len(tables), routine.LAPSE**2)
    for index, table in enumerate(tables):
        declarer = table[DECLARER]
        left = (declarer + 1) % PLAYERS
        other_defender = (me + 1) % PLAYERS if me == left else left
        first_lead_marriage = not table[NO_MARRIAGE]
        for its_gift in range(DECK_SIZE):
            if not holds(table[other_defender], its_gift):
                continue
            hand = table[declarer] | 1 << my_gift | 1 << its_gift
            first, second = (my_gift, its_gift) if me == left else (its_gift, my_gift)
            if routine.gift(hand) == first and routine.gift(hand ^ 1 << first) == second:
                plays_on = 1 if routine.count(hand, first_lead_marriage) >= least_with_talon else routine.LAPSE
                fits[index] += plays_on * _chance_of_counting(hand, least_as_dealt, first_lead_marriage)
    return fits


@njit(cache=True)
def _chance_of_counting(hand: int, least: int, first_lead_marriage: bool) -> float:
    """That the hand counted so much before the talon came, whichever cards that was."""
    if least <= 0:
        return 1.0
    cards = np.array([1 << card for card in range(DECK_SIZE) if holds(hand, card)])
    enough = 0
    for _ in range(_TALONS_TRIED):
        np.random.shuffle(cards)
        enough += routine.count(cards[_TALON_SIZE:].sum(), first_lead_marriage) >= least
    return enough / _TALONS_TRIED + routine.LAPSE
