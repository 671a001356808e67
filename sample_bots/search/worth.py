"""What a deal's outcome is worth, given the match score. Arrays broadcast, so many outcomes are judged at once."""

from typing import Any

import numpy as np
import standing
from numpy.typing import NDArray

from arena.sdk import View

Floats = NDArray[np.float64]
_PACE = 45  # points: what a total gains in a deal
_SWING = 45  # points: the scale of a total's luck in one deal
_LEAST_SWING = 8  # points: keeps a lead's worth smooth when no deal is left
_LARGEST_EXPONENT = 50  # against overflow


def chance(margin: Any, scale: Any) -> Floats:
    """The logistic curve: a half at no margin, and about three quarters at a margin of one `scale`."""
    return np.asarray(0.5 + 0.5 * np.tanh(np.asarray(margin) / scale / 2))


def worth(view: View, standings: list[Any]) -> Floats:
    """The chance of winning the match plus the share of rivals beaten, from these standings by seat.

    Far from the target this is nearly linear in points; near it, only the order matters.
    """
    totals = np.array(np.broadcast_arrays(*standings), float)
    deals_to_target = (view.rules.target - totals.max(axis=0)) / _PACE
    deals_left = np.clip(deals_to_target, 0, view.rules.deal_limit - view.deal)
    luck_to_come = _LEAST_SWING + _SWING * np.sqrt(np.ceil(deals_left))
    leads = np.delete(totals[view.seat] - totals, view.seat, axis=0) / luck_to_come
    odds_against = np.exp(np.minimum(-leads, _LARGEST_EXPONENT)).sum(axis=0)
    rivals_beaten = chance(leads, 1).mean(axis=0)
    return np.asarray(1 / (1 + odds_against) + rivals_beaten)


def after_play(view: View, declarer: int, contract: Any, chance_made: Any, points: dict[int, Any]) -> Floats:
    """`points` are the defenders', by seat. Each scores its own, whatever becomes of the contract."""
    standings = [standing.as_other(view, seat, points.get(seat, 0)) for seat in range(view.seats)]
    standings[declarer] = standing.as_declarer(view, declarer, contract)
    if_made = worth(view, standings)
    standings[declarer] = standing.as_declarer(view, declarer, -contract)
    if_failed = worth(view, standings)
    return np.asarray(chance_made * if_made + (1 - chance_made) * if_failed)


def after_bomb(view: View, declarer: int) -> float:
    return float(worth(view, standing.after_bomb(view, declarer)))


def after_redeal(view: View) -> float:
    return float(worth(view, standing.before_deal(view)))


def after_playouts(view: View, contract: Any, to_come: Any) -> Floats:
    """`to_come` ends in an axis of players, and holds what each takes from now on."""
    taken = {seat: view.points[seat] + to_come[..., player] for player, seat in enumerate(view.active)}
    margin = taken[view.declarer] - contract + 0.5  # reaching the contract exactly makes it
    doubt = 0.5 + len(view.hand) / 2
    return after_play(view, view.declarer, contract, chance(margin, doubt), taken)
