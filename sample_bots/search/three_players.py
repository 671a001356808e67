"""Bids, gifts and cards at a table of three players. Each choice is rehearsed on many guesses at the hidden cards.

`habits` has each player's chance of going by `routine`.
"""

from itertools import permutations

import numpy as np
import rehearsals
import solver
from appraisal import looks_of_each
from auction import HIGHEST_BID, PASS, finish_auction, outcome, rivals_of
from contract import BOMB, contracts_to_weigh, spare_cards
from effort import within_budget
from evidence import routine_shortfall
from guesses import guesses
from instinct import PLAYERS
from positions import defenders, mask
from rehearsals import WEIGHTS
from rivals import Auction, any_bid_is_allowed
from solver import Ints
from tricks import by_solver, choose_card
from worth import Floats, after_bomb, after_play, chance

from arena.sdk import Move, View

# Guesses for each sample asked of the bot.
_FOR_A_CARD = 20
_FOR_A_GIFT = 10
_FOR_A_BID = 13
_SPLITS = 4  # further ways that the defenders' cards may lie, for each talon
_SOLVER_WEIGHT = 0.3  # for a card. It finds the long lines that the network misses, but it sees every hand.
_LEAST_SOLVER_WEIGHT = 0.05  # that is worth the time
_AIM_ABOVE_LOOKS = 20  # points
# In points: how far real play strays from a rehearsal.
_DOUBT_OF_A_BID = 4.0
_DOUBT_FOR_A_CARD = 0.25  # in the hand


def bid(view: View, samples: int, habits: Floats) -> Move:
    """The amount, or the pass, with the best outcome, allowing for rivals who bid on and for anyone's bomb."""
    tables = guesses(view, _FOR_A_BID * samples, habits, WEIGHTS)
    appearances = {seat: looks_of_each(tables[:, view.active.index(seat)]) for seat in view.active}
    bids = [move.amount for move in view.legal[1:] if move.amount <= HIGHEST_BID]
    judge = _in_an_open_auction if any_bid_is_allowed(view.rules) else _in_a_capped_auction
    best = int(judge(view, bids, tables, appearances).argmax()) if bids else 0
    if view.rules.final_raise:
        best = min(best, 1)  # with a raise to come, the least bid will do
    return view.legal[best]


def _in_an_open_auction(view: View, bids: list[int], tables: Ints, appearances: dict[int, Ints]) -> Floats:
    """The worth of the pass, and of each bid."""
    contracts = np.array([view.contract, *bids])
    for_each_guess = np.tile(contracts, (len(tables), 1))
    bidders = frozenset([view.seat, *rivals_of(view)])
    worths = {seat: _if_declared(view, seat, tables, appearances[seat], for_each_guess) for seat in sorted(bidders)}
    auction = Auction(view, contracts, tables, worths)
    levels = np.arange(len(contracts))
    passing = auction.worth(view.declarer, levels[:1], last=view.seat, bidders=bidders - {view.seat})
    return np.append(passing, auction.worth(view.seat, levels[1:], last=view.seat, bidders=bidders))


def _in_a_capped_auction(view: View, bids: list[int], tables: Ints, appearances: dict[int, Ints]) -> Floats:
    """Likewise. There a rival bids what its hand looks worth."""
    declarers, contracts = finish_auction(view, np.array([PASS, *bids]), appearances)
    outcomes = np.zeros(contracts.shape)  # by guess and amount
    for seat in (view.seat, *rivals_of(view)):
        declares = declarers == seat
        rows = np.flatnonzero(declares.any(axis=1))  # the guesses in which it ever does
        if len(rows):
            worths = _if_declared(view, seat, tables[rows], appearances[seat][rows], contracts[rows])
            outcomes[rows] += np.where(declares[rows], worths, 0)
    return np.asarray(outcomes.mean(axis=0))


def _if_declared(view: View, seat: int, tables: Ints, appearances: Ints, contracts: Ints) -> Floats:
    """The worth by guess and contract. Each guess is rehearsed for one contract only, which suits the seat's hand."""
    aims = np.maximum(view.contract, appearances + _AIM_ABOVE_LOOKS)
    player = view.active.index(seat)
    seed = view.rng.getrandbits(32)
    shortfall = routine_shortfall(view, seat)
    points = rehearsals.after_the_auction(tables, player, aims, view.contract, shortfall, _SPLITS, WEIGHTS, seed)
    return outcome(view, seat, points, contracts, _DOUBT_OF_A_BID)


def exchange(view: View, samples: int, habits: Floats) -> Move:
    """Tries each way to give away the least useful cards, and bombs if the best of them is worse than that."""
    receivers = defenders(view)
    receivers = receivers[receivers.index(view.legal[0].to or 0) :]
    plans = list(permutations(spare_cards(view, 6 - len(receivers)), len(receivers)))
    gifts = np.zeros((len(plans), PLAYERS), np.int64)
    for step, seat in enumerate(receivers):
        gifts[:, view.active.index(seat)] = [mask([plan[step]]) for plan in plans]

    tables = guesses(view, _FOR_A_GIFT * samples, habits, WEIGHTS)
    points = rehearsals.after_each_exchange(tables, gifts, WEIGHTS)
    by_contract = _worth(view, contracts_to_weigh(view), points[:, :, None]).mean(axis=0)
    outcomes = by_contract.max(axis=1)
    if BOMB in view.legal and after_bomb(view, view.seat) > outcomes.max():
        return BOMB
    first_card = plans[int(outcomes.argmax())][0]
    return next(move for move in view.legal if move.card == first_card)


def play(view: View, samples: int, habits: Floats) -> Move:
    def worth_of(codes: Ints) -> Floats:
        tables = guesses(view, _FOR_A_CARD * samples, habits, WEIGHTS)
        rehearsed = _worth(view, view.contract, rehearsals.after_each_move(tables, codes, WEIGHTS)).mean(axis=0)
        share_by_routine = habits.sum() / (PLAYERS - 1)
        solver_weight = _SOLVER_WEIGHT * (1 - share_by_routine)  # a routine rival does not find the best defence
        if solver_weight < _LEAST_SOLVER_WEIGHT:
            return np.asarray(rehearsed)
        starts = np.ascontiguousarray(tables[::_FOR_A_CARD, : solver.FIELDS])
        solved = by_solver(view, within_budget(starts, samples), codes)
        return np.asarray(solver_weight * solved + (1 - solver_weight) * rehearsed)

    return choose_card(view, worth_of)


def _worth(view: View, contract: int | Ints, points: Ints) -> Floats:
    """`points` ends in an axis of players."""
    taken = {seat: points[..., player] for player, seat in enumerate(view.active)}
    margin = taken[view.declarer] - contract + 0.5  # reaching the contract exactly makes it
    return after_play(view, view.declarer, contract, chance(margin, _DOUBT_FOR_A_CARD * len(view.hand)), taken)
