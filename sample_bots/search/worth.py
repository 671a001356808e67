"""What a deal's outcome is worth, given the match score. Arrays broadcast, so many outcomes are judged at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.sdk import View

Floats = NDArray[np.float64]
_PACE, _SWING = 45, 45  # points: what a total gains in a deal, and the scale of its luck in one


def chance(margin: Any, scale: Any) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(margin) / scale / 2))


def worth(view: View, scores: list[Any]) -> Floats:
    """The chance of winning the match plus the share of rivals beaten, after these scores by seat.

    Far from the target this is nearly linear in points; near it, only the order matters.
    """
    totals = np.array(
        np.broadcast_arrays(*[total + score for total, score in zip(view.totals, scores, strict=True)]), float
    )
    deals_left = np.clip((view.rules.target - totals.max(axis=0)) / _PACE, 0, view.rules.deal_limit - view.deal)
    leads = np.delete(totals[view.seat] - totals, view.seat, axis=0) / (8 + _SWING * np.sqrt(np.ceil(deals_left)))
    return np.asarray(1 / (1 + np.exp(np.minimum(-leads, 50)).sum(axis=0)) + chance(leads, 1).mean(axis=0))


def after_play(view: View, declarer: int, contract: Any, made: Any, defenders: dict[int, Any]) -> Floats:
    """`made` is the chance of the contract. Each defender scores its own points, whatever becomes of the contract."""
    won, lost = (
        worth(view, [sign * contract if seat == declarer else defenders.get(seat, 0) for seat in range(view.seats)])
        for sign in (1, -1)
    )
    return np.asarray(made * won + (1 - made) * lost)


def after_bomb(view: View, declarer: int) -> float:
    payment = (40 if view.seats == 4 else 60) * bool(view.bombs[declarer])
    # Spending the free bomb makes the next one dear, which is counted as a small loss.
    return float(worth(view, [payment if seat != declarer else -15 * (not payment) for seat in range(view.seats)]))


def after_playouts(view: View, contract: Any, points: Any) -> Floats:
    """`points` ends in an axis of players, and holds what each takes from now on."""
    taken = {seat: view.points[seat] + points[..., player] for player, seat in enumerate(view.active)}
    doubt = 0.5 + len(view.hand) / 2
    return after_play(view, view.declarer, contract, chance(taken[view.declarer] - contract + 0.5, doubt), taken)
