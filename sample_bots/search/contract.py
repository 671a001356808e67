"""The decisions between the auction and the first lead: the bomb, the gifts, four nines and the final raise."""

from itertools import combinations
from typing import Any

import numpy as np
import solver
from auction import usefulness
from effort import ANY_MOVE, PLAYOUTS, TABLE, TRUST, coarseness, worlds
from positions import Hands, defenders, likely_hands, mask, position
from solver import Ints
from worth import Floats, after_bomb, after_play, after_playouts, chance, worth

from arena.sdk import Card, Move, View

BOMB, KEEP, REDEAL = map(Move.parse, ["bomb", "keep", "redeal"])
# Open cards help the defence more than the declarer: in play it takes about this much more, give or take the doubt.
EDGE, DOUBT = 8, 9


def exchange(view: View, samples: int) -> Move:
    """Tries each way to give away the least useful cards, and bombs if the best of them is worse than that."""
    gifts = {move.card: move for move in view.legal if move.card}
    receivers = defenders(view)
    receivers = receivers[receivers.index(view.legal[0].to or 0) :]
    spare = sorted(view.hand, key=lambda card: usefulness(mask(view.hand), card - 1))[:4]
    plans = [dict(zip(receivers, cards, strict=True)) for cards in combinations(spare, len(receivers))]
    headroom = 150 if view.rules.final_raise else 0
    amounts = np.arange(view.contract, view.contract + max(headroom, 1), 10)
    limits = view.contract - 40, view.contract + max(headroom, 25)
    solved = [
        [_points(view, _given(view, hands, plan), *limits) for plan in plans] for hands in worlds(view, samples, 0.5)
    ]
    played = [
        [solver.play_out(position(view, _given(view, hands, plan), view.seat), -1) for plan in plans]
        for hands in likely_hands(view, 2 * PLAYOUTS * samples)
    ]
    by_solver = _as_declarer(view, amounts, np.array(solved)[:, :, None]).mean(axis=0)
    by_playouts = after_playouts(view, amounts, np.array(played)[:, :, None]).mean(axis=0)
    outcomes = (TRUST / 2 * by_solver + (1 - TRUST / 2) * by_playouts).max(axis=1)  # half the samples, half the trust
    if BOMB in view.legal and after_bomb(view, view.seat) > outcomes.max():
        return BOMB
    return gifts[plans[int(outcomes.argmax())][receivers[0]]]


def final_raise(view: View, samples: int) -> Move:
    taken = np.array([_points(view, hands, view.contract, 400) for hands in worlds(view, samples)])
    outcomes = _as_declarer(view, np.array([move.amount for move in view.legal]), taken[:, None])
    return view.legal[int(outcomes.mean(axis=0).argmax())]


def four_nines(view: View, samples: int) -> Move:
    if view.seat == view.declarer:
        taken = [_points(view, hands, 0, 300) for hands in worlds(view, samples)]
        playing = _as_declarer(view, view.contract, np.array(taken))
    else:
        starts = [position(view, hands, view.declarer) for hands in likely_hands(view, PLAYOUTS * samples)]
        playing = after_playouts(view, view.contract, np.array([solver.play_out(start, -1) for start in starts]))
    return KEEP if playing.mean() > worth(view, [0] * view.seats) else REDEAL


def _points(view: View, hands: Hands, least: int, most: int) -> int:
    """What this seat, the declarer, takes in the whole deal, to within a few points."""
    start, grain = position(view, hands, view.seat), coarseness(hands[view.seat]) + 4
    (value,) = solver.solve(start, ANY_MOVE, view.active.index(view.seat), max(least, 0), most, grain, TABLE)
    return int(value) + grain // 3


def _as_declarer(view: View, contract: Any, taken: Ints) -> Floats:
    rest = np.clip(150 - 0.6 * taken, 15, 130) / (len(view.active) - 1)  # about what each defender is left
    return after_play(
        view, view.seat, contract, chance(taken + EDGE - contract, DOUBT), dict.fromkeys(defenders(view), rest)
    )


def _given(view: View, hands: Hands, gifts: dict[int, Card]) -> Hands:
    after = [[*hand, gifts[seat]] if seat in gifts else list(hand) for seat, hand in enumerate(hands)]
    after[view.seat] = [card for card in view.hand if card not in gifts.values()]
    return after
