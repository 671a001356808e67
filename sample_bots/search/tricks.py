"""Card play, claims and votes."""

import numpy as np
import solver
from effort import ANY_MOVE, PLAYOUTS, TABLE, TRUST, coarseness, worlds
from positions import code, defenders, likely_hands, position
from solver import Ints
from worth import Floats, after_play, after_playouts, chance

from arena.sdk import Kind, Move, View, beats, marriages, unplayed_cards

CLAIM, AGREE, OBJECT = map(Move.parse, ["claim", "agree", "object"])


def play(view: View, samples: int) -> Move:
    if CLAIM in view.legal and _surely_takes_all(view):
        return CLAIM
    moves = [move for move in view.legal if move.card]
    if len(moves) == 1:
        return moves[0]
    codes = np.array(list(map(code, moves)))
    solved = (_declaring if view.seat == view.declarer else _defending)(view, samples, codes)
    starts = [position(view, hands, view.seat) for hands in likely_hands(view, PLAYOUTS * samples)]
    played = np.array([[solver.play_out(start, move) for move in codes] for start in starts])
    outcomes = TRUST * solved.mean(axis=0) + (1 - TRUST) * after_playouts(view, view.contract, played).mean(axis=0)
    # Between equals, marry; or else keep the better card.
    habit = [1 if move.kind is Kind.MARRY else -move.card.points / 20 for move in moves if move.card]
    return moves[int((outcomes + 1e-7 * np.array(habit)).argmax())]


def _surely_takes_all(view: View) -> bool:
    """A claim gives up undeclared marriages, so those are played out."""
    if view.trick or marriages(view.hand):
        return False
    return not any(beats(other, card, view.trump) for other in unplayed_cards(view) for card in view.hand)


def _own_points(view: View, start: Ints, codes: Ints) -> Ints:
    to_come = solver.solve(start, codes, view.active.index(view.seat), 0, 260, coarseness(view.hand), TABLE)
    return view.points[view.seat] + to_come


def _declaring(view: View, samples: int, codes: Ints) -> Floats:
    """By sample and move, like `_defending`."""
    taken = np.array([_own_points(view, position(view, hands, view.seat), codes) for hands in worlds(view, samples)])
    conceded, doubt = (taken.max() - taken) / (len(view.active) - 1), 1 + len(view.hand) / 2
    rest = {seat: view.points[seat] + conceded for seat in defenders(view)}
    return after_play(view, view.seat, view.contract, chance(taken - view.contract + doubt, doubt), rest)


def _defending(view: View, samples: int, codes: Ints) -> Floats:
    """The other defender is no partner: it is counted on to help beat the contract, but not to share points."""
    short, declarer = view.contract - view.points[view.declarer], view.active.index(view.declarer)
    own, theirs = [], []
    for hands in worlds(view, samples):
        start = position(view, hands, view.seat)
        theirs.append(solver.solve(start, codes, declarer, short - 1, short, 0, TABLE) if short > 0 else codes * 0)
        own.append(_own_points(view, start, codes))
    rest = {seat: np.array(own) if seat == view.seat else view.points[seat] for seat in defenders(view)}
    return after_play(view, view.declarer, view.contract, 0.15 + 0.8 * (np.array(theirs) >= short), rest)


def vote(view: View, _samples: int) -> Move:
    """The claimant's hand is shown, so every card is known: agree only if it takes every trick against any defence."""
    start, tricks = position(view, likely_hands(view, 1)[0], view.declarer), len(view.shown)
    start[solver.BY_TRICKS] = True
    (taken,) = solver.solve(start, ANY_MOVE, view.active.index(view.declarer), tricks - 1, tricks, 0, TABLE)
    return AGREE if taken == tricks else OBJECT
