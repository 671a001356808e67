"""What a finished deal is worth to a seat, given the match's score."""

from math import exp, sqrt

from arena.engine.compiling import Record, inner
from arena.engine.scoring import is_ahead
from arena.game.scoring import PENALTY_AT

# In points, unless they say otherwise.
_PACE = 50  # what the leader gains in a deal
_SWING = 55  # the scale of a lead's luck in one deal
_DEBT = (0, 25, 60)  # by the count of bolts, of tries on the barrel or of bombs under rospisat
_TIME_TO_BOMB_AGAIN = 400  # from the target; nearer to it, a free bomb loses its worth
_PLACES = 0.5  # the weight of the share of rivals beaten, beside that of the chance to win
_FOR_EACH_POINT = 1e-4  # of the same measure, so that a seat which is sure of its place still plays well
_STEP = 60
MOST = 400.0


@inner
def _standing(state: Record, seat: int, to_the_target: int) -> float:
    """Its total, less a share of each penalty that it is heading for."""
    debts = _DEBT[state.bolts_held[seat]] + _DEBT[state.tries[seat]]
    if state.rospisat:
        debts += _DEBT[state.bombs_used[seat] % PENALTY_AT]
    elif state.bombs_used[seat]:  # a seat nearly always bombs again, so its free bomb was worth nearly a paid one
        debts += (37 if state.seats == 4 else 55) * min(to_the_target, _TIME_TO_BOMB_AGAIN) // _TIME_TO_BOMB_AGAIN
    return float(state.totals[seat] - debts)


@inner
def prospects(state: Record, seat: int) -> float:
    """Its chance to win, and something for each rival that it may beat."""
    highest = state.totals[0]
    for other in range(state.seats):
        highest = max(highest, state.totals[other])
    to_the_target = max(state.target - highest, 0)
    deals_left = min(1 + to_the_target / _PACE, max(state.deal_limit - state.deal, 1))
    luck_to_come = _SWING * sqrt(deals_left)
    odds_against = beaten = leads = 0.0
    for other in range(state.seats):
        if other == seat:
            continue
        lead = _standing(state, seat, to_the_target) - _standing(state, other, to_the_target)
        if state.is_over:
            odds = 0.0 if is_ahead(state, seat, other) else 1e9 if is_ahead(state, other, seat) else 1.0
        else:
            odds = exp(min(-lead / luck_to_come, 50.0))
        odds_against += odds
        beaten += 1 / (1 + odds)
        leads += lead
    return float(1 / (1 + odds_against) + (_PLACES * beaten + _FOR_EACH_POINT * leads) / (state.seats - 1))


@inner
def worth_of_a_point(state: Record, seat: int) -> float:
    """In `prospects`, as the deal began. Dividing by it gives any outcome's worth in points of the seat's own score."""
    total = state.totals[seat]
    state.totals[seat] = total - _STEP
    worse = prospects(state, seat)
    state.totals[seat] = total + _STEP
    state.is_over = total + _STEP >= state.target
    better = prospects(state, seat)
    state.is_over = 0
    state.totals[seat] = total
    return max((better - worse) / (2 * _STEP), _FOR_EACH_POINT)
