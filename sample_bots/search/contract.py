"""The decisions between the auction and the first lead: bomb, gifts or discards, four nines and final raise."""

from itertools import combinations
from typing import Any

import numpy as np
import solver
from appraisal import usefulness
from effort import FREE_CHOICE, PLAYOUTS_A_SAMPLE, SOLVER_WEIGHT, TABLE, grain_for, samples_to_solve
from positions import Hands, card_code, defenders, likely_hands, mask, position
from solver import Ints
from standing import winning_contract
from worth import Floats, after_bomb, after_play, after_playouts, after_redeal, chance

from arena.sdk import Card, Kind, Move, Rank, View

Plan = dict[Card, int | None]  # the cards to part with, in order, and the seat that gets each; None for a discard

BOMB = Move.parse("bomb")
KEEP = Move.parse("keep")
REDEAL = Move.parse("redeal")
# Open cards help the defence more than the declarer: in play it takes about this much more, give or take the doubt.
_EDGE = 8
_DOUBT = 9
_SPARE_CARDS = 4  # how many of the least useful are tried as gifts
_SOLVED_SHARE = 0.5  # of the samples, in the exchange; the solver's weight shrinks alike
# In points from the contract: the largest raise that is weighed, and the range in which the solver tells values apart.
_LARGEST_RAISE = 150
_SOLVED_BELOW = 40
_SOLVED_ABOVE = 25


def exchange(view: View, samples: int) -> Move:
    """Tries each way to part with the least useful cards, and bombs if the best of them is worse than that."""
    plans = _discard_plans(view) if view.legal[0].kind is Kind.DISCARD else _gift_plans(view)
    outcomes = _judge_plans(view, samples, plans)
    if BOMB in view.legal and after_bomb(view, view.seat) > outcomes.max():
        return BOMB
    best_plan = plans[int(outcomes.argmax())]
    first_card = next(iter(best_plan))
    return next(move for move in view.legal if move.card == first_card)


def spare_cards(view: View, count: int = _SPARE_CARDS) -> list[Card]:
    hand = mask(view.hand)
    by_usefulness = sorted(view.hand, key=lambda card: usefulness(hand, card_code(card)))
    return by_usefulness[:count]


def _gift_plans(view: View) -> list[Plan]:
    next_receiver = view.legal[0].to or 0
    receivers = defenders(view)
    receivers = receivers[receivers.index(next_receiver) :]
    choices = combinations(spare_cards(view), len(receivers))
    return [dict(zip(cards, receivers, strict=True)) for cards in choices]


def _discard_plans(view: View) -> list[Plan]:
    """A ten without its ace is tried too: aside, it is safe from the ace, and may come back with the last trick."""
    spare = spare_cards(view)
    suits_with_ace = [card.suit for card in view.hand if card.rank is Rank.ACE]
    for card in view.hand:
        if card.rank is Rank.TEN and card.suit not in suits_with_ace and card not in spare:
            spare.append(card)
    still_to_discard = len(view.hand) - view.sheet.layout.hand_size
    return [dict.fromkeys(cards) for cards in combinations(spare, still_to_discard)]


def contracts_to_weigh(view: View) -> Ints:
    if not view.rules.final_raise:
        return np.array([view.contract])
    contracts = np.arange(view.contract, view.contract + _LARGEST_RAISE, 10)
    if view.sheet.is_on_barrel(view.seat):
        contracts = np.append(contracts, max(view.contract, winning_contract(view, view.seat)))
    return contracts


def _judge_plans(view: View, samples: int, plans: list[Plan]) -> Floats:
    """The worth of each plan, at the contract that suits it best."""
    contracts = contracts_to_weigh(view)
    most = view.contract + (_LARGEST_RAISE if view.rules.final_raise else _SOLVED_ABOVE)
    least = view.contract - _SOLVED_BELOW

    solved = []
    for hands in samples_to_solve(view, samples, _SOLVED_SHARE):
        solved.append([_solved_points(view, _after_plan(view, hands, plan), least, most) for plan in plans])
    played = []
    for hands in likely_hands(view, 2 * PLAYOUTS_A_SAMPLE * samples):
        played.append([_play_out(view, _after_plan(view, hands, plan)) for plan in plans])

    # The axes are sample, plan and contract.
    by_solver = _as_declarer(view, contracts, np.array(solved)[:, :, None]).mean(axis=0)
    by_playouts = after_playouts(view, contracts, np.array(played)[:, :, None]).mean(axis=0)
    weight = SOLVER_WEIGHT * _SOLVED_SHARE
    return np.asarray((weight * by_solver + (1 - weight) * by_playouts).max(axis=1))


def final_raise(view: View, samples: int) -> Move:
    taken = [_solved_points(view, hands, least=view.contract, most=400) for hands in samples_to_solve(view, samples)]
    contracts = np.array([move.amount for move in view.legal])
    outcomes = _as_declarer(view, contracts, np.array(taken)[:, None]).mean(axis=0)
    return view.legal[int(outcomes.argmax())]


def four_nines(view: View, samples: int) -> Move:
    if view.seat == view.declarer:
        taken = [_solved_points(view, hands, least=0, most=300) for hands in samples_to_solve(view, samples)]
        if_kept = _as_declarer(view, view.contract, np.array(taken))
    else:
        played = [_play_out(view, hands) for hands in likely_hands(view, PLAYOUTS_A_SAMPLE * samples)]
        if_kept = after_playouts(view, view.contract, np.array(played))
    return KEEP if if_kept.mean() > after_redeal(view) else REDEAL


def _play_out(view: View, hands: Hands) -> Ints:
    start = position(view, hands, view.declarer)
    points: Ints = solver.play_out(start, solver.ANY_MOVE)
    return points


def _solved_points(view: View, hands: Hands, least: int, most: int) -> int:
    """What this seat, the declarer, takes in the whole deal, to within a few points."""
    start = position(view, hands, view.seat)
    me = view.active.index(view.seat)
    grain = grain_for(hands[view.seat]) + 4
    (points,) = solver.solve(start, FREE_CHOICE, me, least=max(least, 0), most=most, grain=grain, table=TABLE)
    return int(points) + grain // 3  # a coarse value errs on the low side


def _as_declarer(view: View, contract: Any, taken: Ints) -> Floats:
    left_to_defenders = np.clip(150 - 0.6 * taken, 15, 130)  # a rough guess
    left_to_each = left_to_defenders / (len(view.active) - 1)
    chance_made = chance(taken + _EDGE - contract, _DOUBT)
    return after_play(view, view.seat, contract, chance_made, dict.fromkeys(defenders(view), left_to_each))


def _after_plan(view: View, hands: Hands, plan: Plan) -> Hands:
    after = [list(hand) for hand in hands]
    for card, receiver in plan.items():
        after[view.seat].remove(card)
        if receiver is not None:
            after[receiver].append(card)
    return after
