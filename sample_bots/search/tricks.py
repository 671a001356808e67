"""Card play, claims and votes."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import solver
from effort import FREE_CHOICE, PLAYOUTS_A_SAMPLE, SOLVER_WEIGHT, TABLE, grain_for, samples_to_solve
from positions import defenders, likely_hands, move_code, position
from solver import Ints
from worth import Floats, after_play, after_playouts, chance

from arena.sdk import Kind, Move, View, beats, marriages, unplayed_cards

CLAIM = Move.parse("claim")
AGREE = Move.parse("agree")
OBJECT = Move.parse("object")
_MOST_POINTS = 260  # more than this to come is not told apart
_HABIT_WEIGHT = 1e-7  # so small that it only breaks ties
# The chance of a contract that the solver says can be beaten, and what is added to it if it cannot.
_CHANCE_IF_BEATABLE = 0.15
_MORE_IF_UNBEATABLE = 0.8


def play(view: View, samples: int) -> Move:
    return choose_card(view, partial(_by_solver_and_playouts, view, samples))


def choose_card(view: View, worth_of: Callable[[Ints], Floats]) -> Move:
    """`worth_of` judges moves, given by their codes."""
    if CLAIM in view.legal and _surely_takes_all(view):
        return CLAIM
    moves = [move for move in view.legal if move.card]
    if len(moves) == 1:
        return moves[0]
    outcomes = worth_of(np.array([move_code(move) for move in moves]))
    habits = np.array([_habit(move) for move in moves])
    best = (outcomes + _HABIT_WEIGHT * habits).argmax()
    return moves[int(best)]


def _by_solver_and_playouts(view: View, samples: int, codes: Ints) -> Floats:
    starts = (position(view, hands, view.seat) for hands in samples_to_solve(view, samples))
    solved = by_solver(view, starts, codes)
    by_playouts = _by_playouts(view, samples, codes).mean(axis=0)
    return np.asarray(SOLVER_WEIGHT * solved + (1 - SOLVER_WEIGHT) * by_playouts)


def by_solver(view: View, starts: Iterable[Ints], codes: Ints) -> Floats:
    """The worth of each move, over these positions."""
    judge = _as_declarer if view.seat == view.declarer else _as_defender
    return np.asarray(judge(view, starts, codes).mean(axis=0))


def _habit(move: Move) -> float:
    """Between equals, marry; or else keep the better card."""
    assert move.card is not None
    return 1 if move.kind is Kind.MARRY else -move.card.points / 20


def _surely_takes_all(view: View) -> bool:
    """A claim gives up undeclared marriages, so those are played out."""
    if view.trick or marriages(view.hand):
        return False
    return not any(beats(other, card, view.trump) for other in unplayed_cards(view) for card in view.hand)


def _by_playouts(view: View, samples: int, codes: Ints) -> Floats:
    """The worth by sample and move."""
    to_come = []
    for hands in likely_hands(view, PLAYOUTS_A_SAMPLE * samples):
        start = position(view, hands, view.seat)
        to_come.append([solver.play_out(start, code) for code in codes])
    return after_playouts(view, view.contract, np.array(to_come))


def _own_points(view: View, start: Ints, codes: Ints) -> Ints:
    me = view.active.index(view.seat)
    to_come = solver.solve(start, codes, me, least=0, most=_MOST_POINTS, grain=grain_for(view.hand), table=TABLE)
    return view.points[view.seat] + to_come


def _as_declarer(view: View, starts: Iterable[Ints], codes: Ints) -> Floats:
    """The worth by sample and move."""
    taken = np.array([_own_points(view, start, codes) for start in starts])
    conceded_to_each = (taken.max() - taken) / (len(view.active) - 1)
    points = {seat: view.points[seat] + conceded_to_each for seat in defenders(view)}
    doubt = 1 + len(view.hand) / 2
    chance_made = chance(taken - view.contract + doubt, doubt)
    return after_play(view, view.seat, view.contract, chance_made, points)


def _as_defender(view: View, starts: Iterable[Ints], codes: Ints) -> Floats:
    """The worth by sample and move. The other defender helps to beat the contract, but shares no points."""
    declarer = view.active.index(view.declarer)
    shortfall = view.contract - view.points[view.declarer]
    own_points = []
    unbeatable = []
    for start in starts:
        unbeatable.append(_can_take(start, codes, declarer, shortfall))
        own_points.append(_own_points(view, start, codes))
    points: dict[int, int | Ints] = {seat: view.points[seat] for seat in defenders(view)}
    points[view.seat] = np.array(own_points)
    chance_made = _CHANCE_IF_BEATABLE + np.where(unbeatable, _MORE_IF_UNBEATABLE, 0)
    return after_play(view, view.declarer, view.contract, chance_made, points)


def _can_take(start: Ints, codes: Ints, player: int, wanted: int) -> list[bool]:
    """By move: whether the player then takes this much against any defence."""
    if wanted <= 0:
        return [True] * len(codes)
    taken = solver.solve(start, codes, player, least=wanted - 1, most=wanted, grain=0, table=TABLE)
    return list(taken >= wanted)


def vote(view: View, _samples: int) -> Move:
    """The claimant's hand is shown, so every card is known: agree only if it takes every trick against any defence."""
    (hands,) = likely_hands(view, 1)
    start = position(view, hands, view.declarer)
    start[solver.BY_TRICKS] = True
    start[solver.ASIDE] = 0
    (claim_is_true,) = _can_take(start, FREE_CHOICE, view.active.index(view.declarer), wanted=len(view.shown))
    return AGREE if claim_is_true else OBJECT
