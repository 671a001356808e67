"""Where a deal leaves each seat: its total, less a share of each penalty that it is heading for.

The sheet scores one outcome at a time. The bot weighs thousands at once, so a played deal is scored here, on arrays.
"""

from typing import Any

import numpy as np

from arena.sdk import View

# Points, by the count of bolts, of tries on the barrel or of bombs under rospisat. The third of each costs 120.
_DEBT = (0, 25, 60, 120)
_PENALTY_AT = 3
# A seat nearly always bombs again in a match, so spending its free bomb costs nearly what a paid one does.
_FREE_BOMB_COST = {2: 50, 3: 55, 4: 37}  # points, by the number of seats
_TIME_TO_BOMB_AGAIN = 400  # points from the target; nearer to it, the cost fades


def before_deal(view: View) -> list[int]:
    """By seat. A redeal leaves these as they are."""
    return [total - _debts(view, seat) - _DEBT[view.barrel_tries[seat]] for seat, total in enumerate(view.totals)]


def as_declarer(view: View, seat: int, score: Any) -> Any:
    return _standing(view, seat, view.totals[seat] + score)


def as_other(view: View, seat: int, points: Any) -> Any:
    """For a defender that takes these points, or the seat that sits out."""
    sheet = view.sheet
    if sheet.is_on_barrel(seat):
        return _standing(view, seat, view.totals[seat])
    gain = 0 if sheet.is_locked(seat) else points
    standing = _standing(view, seat, view.totals[seat] + gain)
    if view.rules.bolts and seat in view.active:
        bolts = view.bolts[seat]
        gets_bolt = points == 0  # nearly: a trick of nines alone is rare
        standing = standing - gets_bolt * (_DEBT[bolts + 1] - _DEBT[bolts])
    return standing


def after_bomb(view: View, declarer: int) -> list[int]:
    """By seat. The sheet's scores include any penalty that falls due, and then its count begins again."""
    standings = []
    for seat, score in enumerate(view.sheet.bomb_scores(declarer)):
        uses_try = view.sheet.is_on_barrel(seat) and seat in view.active
        tries = (view.barrel_tries[seat] + uses_try) % _PENALTY_AT
        debts = _debts(view, seat, new_bombs=int(seat == declarer)) + _DEBT[tries]
        standings.append(view.totals[seat] + score - debts)
    if bomb_is_free(view, declarer):
        to_the_target = view.rules.target - max(view.totals)
        time_left = min(to_the_target, _TIME_TO_BOMB_AGAIN)
        standings[declarer] -= _FREE_BOMB_COST[view.seats] * time_left // _TIME_TO_BOMB_AGAIN
    return standings


def bomb_is_free(view: View, declarer: int) -> bool:
    return not view.rules.rospisat and not view.bombs[declarer]


def winning_contract(view: View, seat: int) -> int:
    """The least that wins the match, in whole steps."""
    step = view.rules.bid_step
    points_to_win = view.rules.target - view.totals[seat]
    return -(-points_to_win // step) * step


def _standing(view: View, seat: int, total: Any) -> Any:
    rules = view.rules
    debts: Any = _debts(view, seat)
    if rules.barrel:
        on_barrel = (total >= rules.barrel) & (total < rules.target)
        total = np.where(on_barrel, rules.barrel, total)
        if view.sheet.is_on_barrel(seat):
            tries = view.barrel_tries[seat] + (seat in view.active)
            debts = debts + on_barrel * _DEBT[tries]
    return total - debts * (total < rules.target)  # a winner owes nothing


def _debts(view: View, seat: int, new_bombs: int = 0) -> int:
    """For its bolts and its bombs."""
    state = view.sheet.seats[seat]
    bombs = (state.bombs + new_bombs) % _PENALTY_AT if view.rules.rospisat else 0
    return _DEBT[state.bolts] + _DEBT[bombs]
